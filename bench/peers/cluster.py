"""cluster.py CORPUS [SEGMENT_LENGTH]: Ward's method on Cosine Delta by fastcluster. Prints the last merge's height."""

import json
import sys

import fastcluster
from scipy.spatial.distance import squareform
from shared import words

_, texts = words.read_texts(sys.argv[1])
if len(sys.argv) > 2:
    texts = words.encode_words(texts, words.count_words(texts)[1])
    segments = [segment for matrix in words.split_segments(texts, int(sys.argv[2])) for segment in matrix]
    frequencies = words.compute_top_frequencies(segments, words.DEFAULT_MFW)
else:
    frequencies = words.build_frequency_table(texts, words.DEFAULT_MFW)
z_scores = words.compute_z_scores(frequencies)
distances = squareform(words.compute_cosine_distances(z_scores, z_scores), checks=False)
print(json.dumps(fastcluster.linkage(distances, "ward", preserve_input=False)[-1, 2]))
