"""From texts to a figure, by Polars, NumPy and Matplotlib.

figures.py dendrogram CORPUS OUTPUT            prints the merge heights as JSON
figures.py pca CORPUS SEGMENT_LENGTH OUTPUT    prints the variances of the two components as JSON
"""

import json
import sys

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from shared import words
from shared.corpus import get_author

figure_type, corpus_directory, *parameters, output_path = sys.argv[1:]
paths, texts = words.read_texts(corpus_directory)
rcParams["svg.fonttype"] = "none"


def draw_dendrogram():
    import fastcluster
    from scipy.cluster.hierarchy import dendrogram

    z_scores = words.compute_z_scores(words.build_frequency_table(texts, words.DEFAULT_MFW))
    distances = words.compute_cosine_distances(z_scores, z_scores)
    merges = fastcluster.linkage(distances[np.triu_indices(len(distances), 1)], "ward")
    figure = Figure((7.5, 11))
    axes = figure.add_axes((0.03, 0.04, 0.72, 0.95))
    dendrogram(merges, labels=[path.stem for path in paths], orientation="left", ax=axes)
    return figure, merges[:, 2]


def draw_pca(segment_length):
    from scipy.sparse.linalg import eigsh

    text_segments = words.split_segments(words.encode_words(texts, words.count_words(texts)[1]), int(segment_length))
    authors = np.repeat([get_author(path) for path in paths], [len(matrix) for matrix in text_segments])
    segments = [segment for matrix in text_segments for segment in matrix]
    z_scores = words.compute_z_scores(words.compute_top_frequencies(segments, words.DEFAULT_MFW))
    eigenvalues, eigenvectors = eigsh(z_scores.T @ z_scores, 2)
    points = z_scores @ eigenvectors[:, ::-1]
    figure = Figure((7.5, 6.5))
    axes = figure.add_subplot()
    for author in np.unique(authors):
        axes.plot(*points[authors == author].T, ".", label=author)
    axes.legend(ncols=5)
    return figure, eigenvalues[::-1] / (len(z_scores) - 1)


figure, values = {"dendrogram": draw_dendrogram, "pca": draw_pca}[figure_type](*parameters)
figure.savefig(output_path, dpi=300)
print(json.dumps(values.tolist()))
