"""consensus.py CORPUS FIRST:LAST:STEP [SEGMENT_LENGTH]: a Ward tree and nearest neighbors at each MFW size.

Prints as JSON the number of splits that occur in a majority of the trees, and the number of edges in the network.
"""

import json
import sys
from collections import Counter

import fastcluster
import numpy as np
from scipy.spatial.distance import squareform
from shared import words

_, texts = words.read_texts(sys.argv[1])
min_mfw, max_mfw, step = map(int, sys.argv[2].split(":"))
if len(sys.argv) > 3:
    segment_length = int(sys.argv[3])
    texts = [words.truncate_to_multiple(text, segment_length) for text in texts]
    vocabulary = words.count_words(texts)[1].head(max_mfw)
    segments = np.concatenate(words.encode_words(texts, vocabulary)).reshape(-1, segment_length)
    frequencies = words.compute_frequencies(segments, max_mfw)
else:
    frequencies = words.build_frequency_table(texts, max_mfw)

z_scores = words.compute_z_scores(frequencies)
text_count = len(z_scores)
gram_matrix = np.zeros((text_count, text_count))
edge_weights = np.zeros((text_count, text_count))
split_counts = Counter()
mfw_sizes = range(min_mfw, max_mfw + 1, step)
for previous_mfw, mfw in zip([0, *mfw_sizes], mfw_sizes):
    gram_matrix += z_scores[:, previous_mfw:mfw] @ z_scores[:, previous_mfw:mfw].T
    norms = np.sqrt(gram_matrix.diagonal())
    distances = 1 - gram_matrix / np.outer(norms, norms)
    # Each node is the bit set of its leaves. A split is identified by the smaller of that set and its complement.
    leaf_sets = [1 << i for i in range(text_count)]
    for left, right in fastcluster.linkage(squareform(distances, checks=False), "ward")[:, :2].astype(int).tolist():
        leaf_sets.append(leaf_sets[left] | leaf_sets[right])
    split_counts.update(
        {min(leaves, leaf_sets[-1] ^ leaves) for leaves in leaf_sets if 1 < leaves.bit_count() < text_count - 1}
    )
    np.fill_diagonal(distances, np.inf)
    edge_weights[np.arange(text_count)[:, None], np.argpartition(distances, range(3), axis=1)[:, :3]] += [3, 2, 1]

majority_split_count = sum(2 * tree_count > len(mfw_sizes) for tree_count in split_counts.values())
print(json.dumps([majority_split_count, int(np.count_nonzero(edge_weights + edge_weights.T)) // 2]))
