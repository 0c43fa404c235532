"""verify.py KNOWN UNKNOWN: prints the best candidate for each unknown text, as JSON.

Runs the classic General Impostors method with one calibration, which is less work than `burrows verify` does.
"""

import json
import sys

import numpy as np
from shared import words
from shared.corpus import encode_authors

MFW = 3000
ROUND_COUNT = 100
CALIBRATION_PASSAGE_COUNT = 200

known_paths, known_texts = words.read_texts(sys.argv[1])
unknown_paths, unknown_texts = words.read_texts(sys.argv[2])
author_names, author_ids = encode_authors(known_paths)
vocabulary = words.count_words(known_texts)[1].head(MFW)
known_texts, unknown_texts = words.encode_words(known_texts, vocabulary), words.encode_words(unknown_texts, vocabulary)

passage_length = min(*map(len, unknown_texts), int(np.median([len(text) for text in known_texts])))
passages_per_text = -(-CALIBRATION_PASSAGE_COUNT // len(known_texts))
calibration_passages = [
    (row, chunk[:passage_length])
    for row, text in enumerate(known_texts)
    for chunk in np.array_split(text, passages_per_text)
    if len(chunk) >= passage_length
]
# The queries are the unknown texts, then the calibration passages. A query is not compared with its source text.
queries = unknown_texts + [passage for _, passage in calibration_passages]
rows_by_name = {path.name: row for row, path in enumerate(known_paths)}
source_rows = np.array(
    [rows_by_name.get(path.name, -1) for path in unknown_paths] + [row for row, _ in calibration_passages]
)

known_frequencies = words.compute_frequencies(known_texts, MFW)
known_z_scores = words.compute_z_scores(known_frequencies)
query_z_scores = words.compute_z_scores(words.compute_frequencies(queries, MFW), known_frequencies)
known_count = len(known_texts)
author_starts = np.flatnonzero(np.diff(author_ids, prepend=-1))
# Each round is scored twice: without the source text, and without any text by its author.
exclusion_masks = [source_rows[:, None] == np.arange(known_count), author_ids[source_rows][:, None] == author_ids]
win_counts = np.zeros((len(exclusion_masks), len(queries), len(author_names)))
random = np.random.default_rng(1)
for _ in range(ROUND_COUNT):
    feature_subset = random.permutation(MFW)[: MFW // 2]
    is_impostor = random.permutation(known_count) < known_count / 2
    distances = words.compute_cosine_distances(query_z_scores[:, feature_subset], known_z_scores[:, feature_subset])
    for i, is_excluded in enumerate(exclusion_masks):
        author_distances = np.minimum.reduceat(np.where(is_excluded, np.inf, distances), author_starts, axis=1)
        impostor_distances = np.minimum.reduceat(
            np.where(is_excluded | ~is_impostor, np.inf, distances), author_starts, axis=1
        )
        min_distances, second_distances = np.partition(impostor_distances, 1, axis=1)[:, :2].T[:, :, None]
        win_counts[i] += author_distances < np.where(
            impostor_distances == min_distances, second_distances, min_distances
        )
print(json.dumps(author_names[win_counts[0, : len(unknown_texts)].argmax(axis=1)].tolist()))
