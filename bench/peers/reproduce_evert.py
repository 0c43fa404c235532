"""reproduce_evert.py CORPUS: the experiments of `burrows reproduce evert`, without the bootstrap of the findings.

Prints the mean score of Ward's method in each series, as JSON.
"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import fastcluster
import numpy as np
import polars as pl
from curve import run_curve_trials
from noise import run_noise_trials
from scipy.spatial.distance import pdist, squareform
from shared import words
from shared.corpus import encode_authors
from shared.scores import compute_adjusted_rand_index, score_pam

MFW_SIZES = [10, 15, 20, 25, 32, 40, 50, 65, 80, 100, 125, 150, 200, 250, 320, 400, 500, 650, 800]
MFW_SIZES += [1000, 1250, 1500, 2000, 2500, 3200, 4000, 5000, 6500, 8000, 10_000]
MAX_SKIP = 200
REPEAT_COUNT = 5
NORMAL_TERCILE = 0.4307272993
# Minkowski exponents, and angular distance.
METRICS = [0.5, 1, 2, 4, "angular"]

paths, texts = words.read_texts(sys.argv[1], keep_case=True)
author_names, author_ids = encode_authors(paths)
text_count = len(texts)
pair_rows, pair_columns = np.triu_indices(text_count, 1)


def build_variants(z_scores):
    """Returns `(vectors, norm_order)` for each scaling and transform."""
    ternary = np.sign(z_scores) * (abs(z_scores) > NORMAL_TERCILE)
    binary = 1.0 * (z_scores > 0)
    columns = np.arange(z_scores.shape[1])
    quantiles = np.array(pl.DataFrame(z_scores).select(pl.all().rank())) * 2 / text_count - 1 / text_count - 1
    crossover = z_scores + np.minimum(1, (columns + 1) / 2000) * (binary - z_scores)
    ternary_binary = [np.where(columns < 3000 + skip, ternary, binary)[:, skip:] for skip in (0, 150)]
    transformed = [z_scores[:, MAX_SKIP:], z_scores.clip(-1, 1), z_scores.clip(-2, 2), quantiles]
    transformed += [ternary, ternary[:, MAX_SKIP:], crossover, *ternary_binary]
    return [(z_scores, None), (z_scores, 1), (z_scores, 2), *((vectors, None) for vectors in transformed)]


def compute_power_sums(vectors, exponent):
    """Returns sum(|a - b| ** exponent) for each pair of rows, in condensed form. `exponent` is 0.5, 1 or 4."""
    if exponent == 1:
        return pdist(vectors, "cityblock")
    if exponent == 0.5:
        row_differences = (vectors[row + 1 :] - vectors[row] for row in range(text_count - 1))
        return np.concatenate([np.sqrt(np.abs(block, out=block), out=block).sum(axis=1) for block in row_differences])
    squares = vectors * vectors
    half_sums = (squares**2).sum(axis=1)[:, None] - 4 * (squares * vectors) @ vectors.T + 3 * squares @ squares.T
    return np.maximum(0, half_sums + half_sums.T)[pair_rows, pair_columns]


def convert_gram_to_distances(gram_matrix, norms, metric):
    """Returns condensed angular or Euclidean distances between the rows, each divided by its entry of `norms`."""
    if metric == "angular":
        norms = np.sqrt(gram_matrix.diagonal()).clip(1e-30)
    products = (gram_matrix / np.outer(norms, norms))[pair_rows, pair_columns]
    if metric == "angular":
        return np.arccos(products.clip(-1, 1))
    squared_norms = gram_matrix.diagonal() / norms**2
    return np.sqrt((squared_norms[pair_rows] + squared_norms[pair_columns] - 2 * products).clip(0))


def score_ward(distances):
    merges = fastcluster.linkage(distances, "ward")[: text_count - len(author_names), :2].astype(int)
    roots = np.arange(2 * text_count)
    for step, children in reversed(list(enumerate(merges))):
        roots[children] = roots[text_count + step]
    return compute_adjusted_rand_index(author_ids, roots[:text_count])


def score_series(vectors, norm_order, metric):
    """Scores PAM and Ward's method at each MFW size, with incremental sums where possible. Returns Ward's mean."""
    sums, scores = 0, []
    for previous_mfw, mfw in zip([0, *MFW_SIZES], MFW_SIZES):
        new_columns = vectors[:, previous_mfw:mfw]
        norms = np.linalg.norm(vectors[:, :mfw], norm_order, axis=1) if norm_order else np.ones(text_count)
        if metric in (2, "angular"):
            sums = sums + new_columns @ new_columns.T
            distances = convert_gram_to_distances(sums, norms, metric)
        else:
            if norm_order:
                sums = compute_power_sums(vectors[:, :mfw] / norms[:, None], metric)
            else:
                sums = sums + compute_power_sums(new_columns, metric)
            distances = sums ** min(1, 1 / metric)
        scores.append([score_pam(squareform(distances), author_ids), score_ward(distances)])
    return np.mean(scores, axis=0)[1]


word_counts, vocabulary = words.count_words(texts)
frequencies = words.build_frequency_table(texts, MFW_SIZES[-1] + MAX_SKIP, (word_counts, vocabulary))
texts = words.encode_words(texts, vocabulary)
grid = [
    (np.ascontiguousarray(vectors), norm_order, metric)
    for vectors, norm_order in build_variants(words.compute_z_scores(frequencies))
    for metric in METRICS
]
run_noise_trials(frequencies[:, : words.DEFAULT_MFW], author_ids, REPEAT_COUNT)
run_curve_trials(texts, len(vocabulary), author_ids, REPEAT_COUNT)
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    print(json.dumps(list(pool.map(score_series, *zip(*grid)))))
