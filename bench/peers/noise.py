"""noise.py CORPUS: the default trials of `burrows noise`. Prints the three scores without outliers, as JSON."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.spatial.distance import pdist, squareform
from shared import words
from shared.corpus import encode_authors
from shared.scores import score_pam

OUTLIER_FRACTIONS = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2]


def run_noise_trials(frequencies, author_ids, repeat_count):
    """Returns for each trial the PAM scores of Manhattan, Euclidean and cosine distance. The first has no outliers."""
    random = np.random.default_rng(1)
    z_scores = words.compute_z_scores(frequencies)

    def run_trial(outlier_fraction):
        outlier_count = round(outlier_fraction * z_scores.size)
        outliers = random.uniform(2, 6, outlier_count) * random.choice([-1, 1], outlier_count)
        vectors = z_scores.copy()
        vectors.flat[random.choice(z_scores.size, outlier_count, replace=False)] = outliers
        matrices = (
            squareform(pdist(vectors, "cityblock")),
            squareform(pdist(vectors)),
            words.compute_cosine_distances(vectors, vectors),
        )
        return [score_pam(distances, author_ids) for distances in matrices]

    with ThreadPoolExecutor() as pool:
        return list(pool.map(run_trial, [0] + OUTLIER_FRACTIONS * repeat_count))


if __name__ == "__main__":
    paths, texts = words.read_texts(sys.argv[1])
    frequency_table = words.build_frequency_table(texts, words.DEFAULT_MFW)
    print(json.dumps(run_noise_trials(frequency_table, encode_authors(paths)[1], repeat_count=10)[0]))
