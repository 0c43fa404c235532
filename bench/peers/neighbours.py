"""neighbours.py COUNTS.npy: the five nearest rows of each row by Cosine Delta, for texts of equal length.

Prints their indices as one flat JSON list.
"""

import json
import sys

import numpy as np
from sklearn.neighbors import NearestNeighbors

vectors = np.load(sys.argv[1])
vectors -= vectors.mean(axis=0)
vectors /= vectors.std(axis=0, ddof=1)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
# On unit vectors, Euclidean distance ranks like cosine distance, and uses scikit-learn's fastest implementation.
_, indices = NearestNeighbors(n_neighbors=5, algorithm="brute", n_jobs=-1).fit(vectors).kneighbors()
print(json.dumps(indices.ravel().tolist()))
