"""explain.py CORPUS: prints the largest fraction of a word's variance that the authors explain (eta squared)."""

import json
import sys

import numpy as np
from shared import words
from shared.corpus import encode_authors

paths, texts = words.read_texts(sys.argv[1])
author_names, author_ids = encode_authors(paths)
z_scores = words.compute_z_scores(words.build_frequency_table(texts, words.DEFAULT_MFW))
author_means = np.array([z_scores[author_ids == author_id].mean(axis=0) for author_id in range(len(author_names))])
print(json.dumps((np.bincount(author_ids) @ author_means**2).max() / (len(z_scores) - 1)))
