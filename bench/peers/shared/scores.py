"""Agreement between a clustering and the authors. Labels and author ids are arrays of non-negative integers."""

import kmedoids
import numpy as np


def count_same_label_pairs(labels):
    group_sizes = np.bincount(labels)
    return (group_sizes @ group_sizes - len(labels)) / 2


def compute_adjusted_rand_index(author_ids, labels):
    author_pair_count, cluster_pair_count = count_same_label_pairs(author_ids), count_same_label_pairs(labels)
    joint_pair_count = count_same_label_pairs(author_ids * (labels.max() + 1) + labels)
    expected_pair_count = author_pair_count * cluster_pair_count / (len(labels) * (len(labels) - 1) / 2)
    max_pair_count = (author_pair_count + cluster_pair_count) / 2
    return (joint_pair_count - expected_pair_count) / (max_pair_count - expected_pair_count)


def score_pam(distances, author_ids):
    """Returns the adjusted Rand index of PAM, with one cluster per author."""
    labels = kmedoids.fastpam1(distances, int(author_ids.max()) + 1, init="build").labels.astype(int)
    return compute_adjusted_rand_index(author_ids, labels)
