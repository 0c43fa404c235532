"""The ridge classifier of docs/attribution.md in NumPy, without probabilities or feature contributions.

Features are hashed, which is much faster than building a vocabulary. There are five feature blocks: character 2-, 3-
and 4-grams, words and word bigrams. Each text is divided into chunks, and each chunk is one row.
"""

import os
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np

FEATURES_PER_BLOCK = 5000
CHUNK_LENGTH = 1000
# With more chunks than this, consecutive chunks of a text are averaged into groups.
MAX_TRAINING_ROWS = 800
MAX_VALIDATION_ROWS = 600
PENALTY = 0.05
KERNEL_INTERCEPT = 100
BLOCK_NORMS = np.sqrt(np.array([1, 1, 1, 3, 3]) / 9)
HASH_BITS = 22
HASH_MULTIPLIER = np.uint32(0x9E3779B1)
HASH_MULTIPLIER_INVERSE = np.uint32(0x0E8B2F51)
# By the first letter of the Unicode category. Letters and marks form words, and a punctuation mark is one token.
CHARACTER_CLASSES = {"L": 1, "M": 1, "P": 2}

thread_pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))


def hash_ngrams(path):
    """Returns for each block the hashes of its n-grams, and the index among them at which each chunk starts."""
    text = " ".join(path.read_text("utf-8-sig").replace("’", "'").split())
    code_points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    alphabet = np.flatnonzero(np.bincount(code_points))
    class_table = np.zeros(alphabet[-1] + 1, np.uint8)
    class_table[alphabet] = [CHARACTER_CLASSES.get(unicodedata.category(chr(code))[0], 0) for code in alphabet]
    classes = class_table.take(code_points)
    is_inside_word = np.r_[False, (classes[1:] & classes[:-1]) == 1, False]
    token_starts = np.flatnonzero((classes > 0) & ~is_inside_word[:-1])
    token_ends = np.flatnonzero((classes > 0) & ~is_inside_word[1:])

    # A token's polynomial hash is a difference of prefix sums, times the inverse power for its start position.
    powers, inverse_powers = (
        np.full(len(code_points), base).cumprod(dtype=np.uint32) for base in (HASH_MULTIPLIER, HASH_MULTIPLIER_INVERSE)
    )
    prefix_sums = np.r_[np.uint32(0), (code_points * powers).cumsum(dtype=np.uint32)]
    word_hashes = (
        (prefix_sums[token_ends + 1] - prefix_sums[token_starts]) * inverse_powers[token_starts] * HASH_MULTIPLIER
    )
    character_hashes = [code_points * HASH_MULTIPLIER]
    for offset in range(1, 4):
        character_hashes.append((character_hashes[-1][:-1] + code_points[offset:]) * HASH_MULTIPLIER)
    bigram_hashes = ((word_hashes[:-1] ^ word_hashes[:-1] >> 15) * HASH_MULTIPLIER + word_hashes[1:]) * HASH_MULTIPLIER

    chunk_starts = np.arange(max(1, round(len(word_hashes) / CHUNK_LENGTH))) * CHUNK_LENGTH
    block_hashes = [*character_hashes[1:], word_hashes, bigram_hashes]
    block_chunk_starts = [token_starts[chunk_starts]] * 3 + [chunk_starts] * 2
    return [(hashes >> 32 - HASH_BITS, starts) for hashes, starts in zip(block_hashes, block_chunk_starts)]


def read_blocks(paths):
    """Returns for each block a list with `(hashes, chunk_starts)` for each text."""
    return list(zip(*thread_pool.map(hash_ngrams, paths)))


def count_hashes(block):
    totals = np.zeros(1 << HASH_BITS, np.int64)
    for hashes, _ in block:
        np.add.at(totals, hashes, 1)
    return totals


def select_most_frequent(totals):
    nonzero_indices = np.flatnonzero(totals)
    partition = np.argpartition(-totals[nonzero_indices], min(FEATURES_PER_BLOCK, len(nonzero_indices)) - 1)
    return nonzero_indices[partition[:FEATURES_PER_BLOCK]]


def count_features(block, features):
    """Returns a matrix per text: a row per chunk, and a column per hash in `features` plus one for the rest."""
    column_map = np.full(1 << HASH_BITS, len(features), np.int16)
    column_map[features] = np.arange(len(features))

    def count_chunks(hashes, chunk_starts):
        chunks = np.split(column_map.take(hashes), chunk_starts[1:])
        return np.array([np.bincount(chunk, minlength=len(features) + 1) for chunk in chunks], np.uint16)

    return [count_chunks(*text) for text in block]


def compute_root_frequencies(counts):
    return np.sqrt(counts[:, :-1] / counts.sum(axis=1, keepdims=True))


def normalize_rows(rows, means, scales, norm):
    """Centers and scales the columns of `rows` in place, and gives each row the Euclidean length `norm`."""
    rows -= means
    rows *= scales
    rows *= (norm / np.sqrt(np.einsum("ij,ij->i", rows, rows)))[:, None]
    return rows


def fit_model(block_counts, author_ids, work_ids=None):
    """Returns a model and, if `work_ids` is given, its accuracy on held-out works."""
    chunk_counts = np.array([len(counts) for counts in block_counts[0]])
    total_chunk_count = chunk_counts.sum()
    group_size = -(-total_chunk_count // MAX_TRAINING_ROWS)
    group_counts = [max(1, round(chunk_count / group_size)) for chunk_count in chunk_counts]
    group_bounds = [
        np.arange(group_count + 1) * chunk_count // group_count
        for chunk_count, group_count in zip(chunk_counts, group_counts)
    ]
    row_text_ids = np.repeat(np.arange(len(group_counts)), group_counts)
    validation_count = MAX_VALIDATION_ROWS if group_size > 1 else total_chunk_count
    validation_indices = np.unique(np.linspace(0, total_chunk_count - 1, validation_count).astype(int))

    def vectorize_block(text_counts, norm):
        """Returns the column means and scales, the training rows, and the validation rows if they are different."""
        if group_size == 1:
            rows = compute_root_frequencies(np.concatenate(text_counts))
            means, deviations = rows.mean(axis=0), rows.std(axis=0, ddof=1)
        else:
            sums, square_sums = sum(
                np.array([rows.sum(axis=0), np.einsum("ij,ij->j", rows, rows)])
                for rows in map(compute_root_frequencies, text_counts)
            )
            means = sums / total_chunk_count
            deviations = np.sqrt((square_sums - means * sums) / (total_chunk_count - 1))
        scales = 1 / np.sqrt(np.where(deviations > 0, deviations, np.inf))
        if group_size == 1:
            return means, scales, normalize_rows(rows, means, scales, norm), None

        def vectorize_counts(counts):
            return normalize_rows(compute_root_frequencies(counts), means, scales, norm)

        group_means = np.array(
            [
                rows[start:end].mean(axis=0)
                for rows, bounds in zip(map(vectorize_counts, text_counts), group_bounds)
                for start, end in zip(bounds, bounds[1:])
            ]
        )
        return means, scales, group_means, vectorize_counts(np.concatenate(text_counts)[validation_indices])

    means, scales, training_rows, validation_rows = zip(*thread_pool.map(vectorize_block, block_counts, BLOCK_NORMS))
    kernel = KERNEL_INTERCEPT + sum(rows @ rows.T for rows in training_rows)
    class_sizes = np.bincount(author_ids, chunk_counts)
    targets = np.diag(np.sqrt(class_sizes.mean() / class_sizes))[author_ids[row_text_ids]]
    penalized_kernel = kernel + np.diag(PENALTY / np.concatenate([np.diff(bounds) for bounds in group_bounds]))
    coefficients = np.linalg.solve(penalized_kernel, targets)
    intercepts = KERNEL_INTERCEPT * coefficients.sum(axis=0)
    model = [intercepts, means, scales, [rows.T @ coefficients for rows in training_rows]]
    if work_ids is None:
        return model, None

    inverse_kernel = np.linalg.inv(penalized_kernel)
    validation_kernel = kernel
    if group_size > 1:
        validation_kernel = KERNEL_INTERCEPT + sum(a @ b.T for a, b in zip(validation_rows, training_rows))
    validation_work_ids = np.repeat(work_ids, chunk_counts)[validation_indices]
    is_correct = []
    for work_id in np.unique(work_ids):
        author_id = author_ids[work_ids == work_id][0]
        remaining_size = class_sizes[author_id] - chunk_counts[work_ids == work_id].sum()
        if remaining_size == 0:
            continue
        # The closed-form coefficients of a fit without this work's rows.
        is_held_out = work_ids[row_text_ids] == work_id
        residuals = np.linalg.solve(inverse_kernel[np.ix_(is_held_out, is_held_out)], coefficients[is_held_out])
        held_out_coefficients = coefficients - inverse_kernel[:, is_held_out] @ residuals
        scores = validation_kernel[validation_work_ids == work_id] @ held_out_coefficients
        scores[:, author_id] *= np.sqrt(class_sizes[author_id] / remaining_size)
        is_correct.extend(scores.argmax(axis=1) == author_id)
    return model, np.mean(is_correct)


def predict_authors(model, block_counts):
    intercepts, means, scales, weights = model

    def score_block(text_counts, block_weights, *normalization):
        return normalize_rows(compute_root_frequencies(np.concatenate(text_counts)), *normalization) @ block_weights

    scores = intercepts + sum(thread_pool.map(score_block, block_counts, weights, means, scales, BLOCK_NORMS))
    text_starts = np.cumsum([0] + [len(counts) for counts in block_counts[0][:-1]])
    return np.add.reduceat(scores, text_starts).argmax(axis=1)


def train_classifier(paths, author_ids, work_ids=None):
    """Returns a classifier `(block_features, model)`, and its held-out accuracy if `work_ids` is given."""

    def select_and_count(block):
        features = select_most_frequent(count_hashes(block))
        return features, count_features(block, features)

    block_features, block_counts = zip(*thread_pool.map(select_and_count, read_blocks(paths)))
    model, accuracy = fit_model(block_counts, author_ids, work_ids)
    return (block_features, model), accuracy


def attribute_texts(classifier, paths):
    block_features, model = classifier
    return predict_authors(model, list(thread_pool.map(count_features, read_blocks(paths), block_features)))


def cross_validate(paths, author_ids, fold_masks):
    """Predicts each text's author with features and a model from the other folds. The texts are counted only once."""

    def count_for_folds(block):
        """Counts the union of all folds' features. Returns the counts, the text boundaries and each fold's columns."""
        totals = count_hashes(block)
        nonzero_hashes = np.flatnonzero(totals)
        fold_features = []
        for fold_mask in fold_masks:
            held_out_hashes = np.concatenate([block[i][0] for i in np.flatnonzero(fold_mask)])
            np.subtract.at(totals, held_out_hashes, 1)
            fold_features.append(nonzero_hashes[select_most_frequent(totals[nonzero_hashes])])
            np.add.at(totals, held_out_hashes, 1)
        all_features = np.unique(np.concatenate(fold_features))
        text_counts = count_features(block, all_features)
        text_bounds = np.cumsum([len(counts) for counts in text_counts])[:-1]
        return (
            np.concatenate(text_counts),
            text_bounds,
            [all_features.searchsorted(features) for features in fold_features],
        )

    def select_fold_columns(table, fold_index):
        counts, text_bounds, fold_columns = table
        selected_counts = counts.take(np.r_[fold_columns[fold_index], 0], axis=1)
        selected_counts[:, -1] = counts.sum(axis=1) - selected_counts[:, :-1].sum(axis=1)
        return np.split(selected_counts, text_bounds)

    tables = list(thread_pool.map(count_for_folds, read_blocks(paths)))
    predictions = np.zeros_like(author_ids)
    for fold_index, fold_mask in enumerate(fold_masks):
        block_counts = list(thread_pool.map(select_fold_columns, tables, [fold_index] * len(tables)))
        training_counts, test_counts = (
            [[text_counts[i] for i in np.flatnonzero(mask)] for text_counts in block_counts]
            for mask in (~fold_mask, fold_mask)
        )
        model, _ = fit_model(training_counts, author_ids[~fold_mask])
        predictions[fold_mask] = predict_authors(model, test_counts)
    return predictions
