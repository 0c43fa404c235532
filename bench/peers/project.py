"""project.py COUNTS.npy: PCA of texts of equal length, by scikit-learn's randomized solver. Prints the variances."""

import json
import sys

import numpy as np
from sklearn.decomposition import PCA

counts = np.load(sys.argv[1])
z_scores = (counts - counts.mean(axis=0)) / counts.std(axis=0, ddof=1)
pca = PCA(2, svd_solver="randomized", random_state=0, copy=False)
pca.fit_transform(z_scores)
print(json.dumps(pca.explained_variance_.tolist()))
