"""arrays.py OPERATION PARAMETER MATRIX.npy: the peer of drivers/arrays.js, with the fastest library per operation."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

SAMPLE_SIZE = 1000
BLOCK_ROW_COUNT = 64


def compute_manhattan_distances(matrix):
    from scipy.spatial.distance import cdist

    distances = np.empty((len(matrix), len(matrix)))

    def fill_block(start):
        end = start + BLOCK_ROW_COUNT
        distances[start:end, start:] = cdist(matrix[start:end], matrix[start:], "cityblock")
        distances[end:, start:end] = distances[start:end, end:].T

    # SciPy releases the GIL, so the row blocks of the upper triangle run on every core.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(fill_block, range(0, len(matrix), BLOCK_ROW_COUNT)))
    return distances


def compute_pairwise_distances(matrix, metric):
    if metric == "cityblock":
        return compute_manhattan_distances(matrix)
    squared_norms = np.einsum("ij,ij->i", matrix, matrix)
    if metric == "cosine":
        matrix /= np.sqrt(squared_norms)[:, None]
        distances = matrix @ matrix.T
        return np.subtract(1, distances, out=distances)
    distances = matrix @ matrix.T
    distances *= -2
    distances += squared_norms
    distances += squared_norms[:, None]
    np.fill_diagonal(distances, 0)
    return np.sqrt(distances, out=distances)


def compute_linkage(condensed_distances, method):
    import fastcluster

    return fastcluster.linkage(condensed_distances, method, preserve_input=False)


def find_medoids(distances, cluster_count):
    import kmedoids

    # FastPAM1 makes the same swaps as PAM, and so finds the same medoids.
    return np.sort(kmedoids.fastpam1(distances, int(cluster_count), max_iter=1000, init="build").medoids)


OPERATIONS = {"pairwise": compute_pairwise_distances, "linkage": compute_linkage, "pam": find_medoids}

operation, parameter, matrix_path = sys.argv[1:]
values = OPERATIONS[operation](np.load(matrix_path), parameter).ravel()
stride = 2 * (len(values) // (2 * SAMPLE_SIZE)) + 1
print(json.dumps(values[::stride].tolist()))
