"""evaluate.py CORPUS CLASSIFIER,...: prints each classifier's cross-validated accuracy, as JSON.

The classifiers are ridge, which always runs, and delta, centroid and knn.
"""

import json
import sys

import numpy as np
from shared.corpus import encode_authors, encode_works, list_texts
from shared.ridge import cross_validate

FOLD_COUNT = 10
DELTA_MFW = 2000
KNN_MFW = 500
BIN_COUNT = 20

corpus_directory, classifier_list = sys.argv[1:]
paths = list_texts(corpus_directory)
author_names, author_ids = encode_authors(paths)
author_count = len(author_names)


def predict_delta(training_rows, test_rows, labels, use_centroids):
    from shared.words import compute_cosine_distances, compute_z_scores

    references = compute_z_scores(training_rows)
    if use_centroids:
        references = np.array([references[labels == author_id].mean(axis=0) for author_id in range(author_count)])
        labels = np.arange(author_count)
    return labels[compute_cosine_distances(compute_z_scores(test_rows, training_rows), references).argmin(axis=1)]


def compute_entropies(probabilities):
    terms = probabilities * np.log2(np.where(probabilities > 0, probabilities, 1))
    return -terms.reshape(len(probabilities), -1).sum(axis=1)


def predict_knn(training_rows, test_rows, labels):
    """Range-scaled Manhattan distance, weighted by the gain ratio of bins with equal numbers of distinct values."""
    from scipy.spatial.distance import cdist

    columns = training_rows[:, :KNN_MFW].T
    sort_order = columns.argsort(axis=1)
    is_new_value = np.diff(np.take_along_axis(columns, sort_order, axis=1)) > 0
    ranks = np.c_[np.zeros(KNN_MFW, int), is_new_value.cumsum(axis=1)]
    distinct_counts = ranks[:, -1:] + 1
    bin_sizes, larger_bin_counts = np.divmod(distinct_counts, np.minimum(BIN_COUNT, distinct_counts))
    is_in_larger_bin = ranks < larger_bin_counts * (bin_sizes + 1)
    bins = np.where(is_in_larger_bin, ranks // (bin_sizes + 1), (ranks - larger_bin_counts) // bin_sizes)

    cell_indices = (np.arange(KNN_MFW)[:, None] * BIN_COUNT + bins) * author_count + labels[sort_order]
    joint_counts = np.bincount(cell_indices.ravel(), minlength=KNN_MFW * BIN_COUNT * author_count)
    joint_probabilities = joint_counts.reshape(KNN_MFW, BIN_COUNT, -1) / len(labels)
    split_entropies = compute_entropies(joint_probabilities.sum(axis=2))
    class_entropies = compute_entropies(joint_probabilities.sum(axis=1))
    information_gains = class_entropies + split_entropies - compute_entropies(joint_probabilities)
    weights = information_gains / split_entropies / np.ptp(columns, axis=1)
    return labels[cdist(test_rows[:, :KNN_MFW] * weights, columns.T * weights, "cityblock").argmin(axis=1)]


def cross_validate_on_words(fold_masks, classifier_names):
    """Returns each classifier's predictions, with the most frequent words of the other folds as features."""
    from shared.words import count_words, encode_words, read_texts, select_top_ids

    _, texts = read_texts(corpus_directory)
    vocabulary = count_words(texts)[1].head(2 * DELTA_MFW)
    counts = np.array(
        [np.bincount(word_ids, minlength=len(vocabulary) + 1) for word_ids in encode_words(texts, vocabulary)]
    )
    predictions = {name: np.zeros_like(author_ids) for name in classifier_names}
    for fold_mask in fold_masks:
        columns = select_top_ids(counts[~fold_mask, :-1].sum(axis=0), DELTA_MFW)
        frequencies = counts[:, columns] / counts.sum(axis=1, keepdims=True)
        for name in classifier_names:
            split = frequencies[~fold_mask], frequencies[fold_mask], author_ids[~fold_mask]
            predictions[name][fold_mask] = (
                predict_knn(*split) if name == "knn" else predict_delta(*split, use_centroids=name == "centroid")
            )
    return predictions


work_ids = encode_works(paths)
fold_masks = [work_ids % FOLD_COUNT == fold_index for fold_index in range(FOLD_COUNT)]
predictions = {"ridge": cross_validate(paths, author_ids, fold_masks)}
if word_classifiers := [name for name in classifier_list.split(",") if name != "ridge"]:
    predictions |= cross_validate_on_words(fold_masks, word_classifiers)
print(json.dumps({name: np.mean(predicted_ids == author_ids) for name, predicted_ids in predictions.items()}))
