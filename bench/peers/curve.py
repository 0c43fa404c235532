"""curve.py CORPUS: the default trials of `burrows curve`. Prints the mean clustering and classification scores."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from shared import words
from shared.corpus import encode_authors
from shared.scores import score_pam

PASSAGE_LENGTHS = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000]
MAX_LENGTH_COUNT = 9
MFW = words.DEFAULT_MFW


def run_curve_trials(encoded_texts, vocabulary_size, author_ids, repeat_count):
    random = np.random.default_rng(1)
    median_length = np.median([len(text) for text in encoded_texts])
    lengths = [length for length in PASSAGE_LENGTHS if length <= median_length][-MAX_LENGTH_COUNT:]
    trial_lengths = np.repeat(lengths, repeat_count)
    counts = np.array([np.bincount(text, minlength=vocabulary_size) for text in encoded_texts])
    totals, text_lengths = counts.sum(axis=0), counts.sum(axis=1, keepdims=True)

    def sample_passage(text, length):
        start = random.integers(max(1, len(text) - length + 1))
        return text[start : start + length]

    def score_clustering(length):
        """Clusters one passage from each text."""
        passages = [sample_passage(text, length) for text in encoded_texts]
        z_scores = words.compute_z_scores(words.compute_top_frequencies(passages, MFW))
        return score_pam(words.compute_cosine_distances(z_scores, z_scores), author_ids)

    def score_classification(text_index):
        """Attributes passages of one text to the nearest of the other, complete texts."""
        text = encoded_texts[text_index]
        is_known = np.arange(len(encoded_texts)) != text_index
        column_map = words.build_column_map(totals - counts[text_index], MFW)
        known_frequencies = (counts[:, np.argsort(column_map, kind="stable")[:MFW]] / text_lengths)[is_known]
        # burrows attributes a second passage for its `agreement` curve. The peer does that work, but does not score it.
        second_lengths = [length for length in trial_lengths if 2 * length <= len(text)]
        passages = (column_map[sample_passage(text, length)] for length in [*trial_lengths, *second_lengths])
        passage_z_scores = words.compute_z_scores(words.compute_frequencies(passages, MFW), known_frequencies)
        distances = words.compute_cosine_distances(passage_z_scores, words.compute_z_scores(known_frequencies))
        nearest_indices = distances.argmin(axis=1)[: len(trial_lengths)]
        return np.mean(author_ids[is_known][nearest_indices] == author_ids[text_index])

    with ThreadPoolExecutor() as pool:
        return [
            np.mean(list(pool.map(score_clustering, trial_lengths))),
            np.mean(list(pool.map(score_classification, range(len(encoded_texts))))),
        ]


if __name__ == "__main__":
    paths, texts = words.read_texts(sys.argv[1])
    _, vocabulary = words.count_words(texts)
    texts = words.encode_words(texts, vocabulary)
    print(json.dumps(run_curve_trials(texts, len(vocabulary), encode_authors(paths)[1], repeat_count=10)))
