"""rolling.py KNOWN TEXT WINDOW_LENGTH STEP: prints the nearest author in each window of TEXT, as JSON."""

import json
import sys

import numpy as np
from shared import words
from shared.corpus import encode_authors

MFW = words.DEFAULT_MFW
MIN_CHUNK_LENGTH = 1000
MAX_CHUNKS = 500
PENALTY = 0.05
INTERCEPT_TERM = 100

known_directory, text_path, window_length, step = sys.argv[1:]
paths, texts = words.read_texts(known_directory)
unknown_paths, unknown_texts = words.read_texts(text_path)
author_names, all_author_ids = encode_authors(paths)
known_rows = [row for row, path in enumerate(paths) if path not in unknown_paths]
known_texts, author_ids = [texts[row] for row in known_rows], all_author_ids[known_rows]

_, vocabulary = words.count_words(known_texts)
word_ids = np.concatenate(words.encode_words(unknown_texts, vocabulary.head(MFW)))
windows = np.lib.stride_tricks.sliding_window_view(word_ids, int(window_length))[:: int(step)]
chunk_length = max(MIN_CHUNK_LENGTH, int(window_length), -(-sum(map(len, known_texts)) // MAX_CHUNKS))
chunks_by_text = [
    np.split(text, range(chunk_length, len(text) - chunk_length // 2 + 1, chunk_length))
    for text in words.encode_words(known_texts, vocabulary.head(MFW))
]
chunk_author_ids = np.repeat(author_ids, [len(chunks) for chunks in chunks_by_text])
known_roots = np.sqrt(words.compute_frequencies([chunk for chunks in chunks_by_text for chunk in chunks], MFW))
center, scale = known_roots.mean(axis=0), np.sqrt(known_roots.std(axis=0, ddof=1))


def normalize_roots(roots):
    vectors = (roots - center) / scale
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


known_vectors = normalize_roots(known_roots)
window_vectors = normalize_roots(np.sqrt(words.compute_frequencies(windows, MFW)))
indicators = np.eye(len(author_names))[chunk_author_ids]
gram = known_vectors @ known_vectors.T + INTERCEPT_TERM + PENALTY * np.eye(len(known_vectors))
coefficients = np.linalg.solve(gram, indicators / np.sqrt(indicators.sum(axis=0)))
scores = window_vectors @ (known_vectors.T @ coefficients) + INTERCEPT_TERM * coefficients.sum(axis=0)
print(json.dumps(author_names[scores.argmax(axis=1)].tolist()))
