"""reproduce_schmidt.py TRAIN TEST: the experiments of `burrows reproduce schmidt`, by Polars, TiMBL and NumPy.

Prints as JSON the predictions of the fourteen kNN experiments, and then those of ridge.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from shared import ridge
from shared.corpus import encode_authors, get_author, list_texts

FEATURE_COUNT = 100
MIN_WORD_LENGTH = 5
FEATURE_SETS = ["words", "filtered", "unfiltered", "bigrams", "words+filtered", "words+unfiltered", "words+bigrams"]
METRIC_FLAGS = ["-mN", "-mO"]

train_paths, test_paths = map(list_texts, sys.argv[1:])
paths = train_paths + test_paths
author_names, train_author_ids = encode_authors(train_paths)
author_ids = author_names.searchsorted([get_author(path) for path in paths])

texts = pl.DataFrame({"key": [path.read_text("utf-8") for path in paths]}).with_row_index("row")
words = texts.with_columns(pl.col("key").str.to_lowercase().str.extract_all(r"\p{L}+(?:-\p{L}+)*")).explode(
    "key", empty_as_null=False
)
bigrams = words.select("row", first="key", second=pl.col("key").shift(-1).over("row")).drop_nulls()
bigrams = bigrams.with_columns(key=pl.col("first") + " " + pl.col("second"))
word_counts = words.group_by("key").len()
bigram_scores = bigrams.group_by("key", "first", "second").len()
for position in ("first", "second"):
    bigram_scores = bigram_scores.join(
        word_counts.cast({"len": pl.Float64}), left_on=position, right_on="key", suffix=f"_{position}"
    )
expected_count = pl.col("len_first") * pl.col("len_second") * len(bigrams) / len(words) ** 2
bigram_scores = bigram_scores.with_columns(t_score=(pl.col("len") - expected_count) / pl.col("len").sqrt())


def build_table(tokens, features, score_column):
    """Returns the relative frequencies of the top `features`, weighted by their t-scores if those rank them."""
    sort_columns = [score_column, "key"]
    top_features = features.top_k(FEATURE_COUNT, by=sort_columns, reverse=[False, True]).sort(
        sort_columns, descending=[True, False]
    )
    cells = tokens.join(top_features.with_row_index("column"), on="key")
    counts = np.zeros((len(paths), len(top_features)))
    np.add.at(counts, (cells["row"].to_numpy(), cells["column"].to_numpy()), 1)
    weights = top_features["t_score"].to_numpy() if score_column == "t_score" else 1
    return counts / np.bincount(tokens["row"])[:, None] * weights


has_long_words = pl.min_horizontal(pl.col("first", "second").str.len_chars()) >= MIN_WORD_LENGTH
tables = {
    "words": build_table(words, word_counts, "len"),
    "filtered": build_table(bigrams, bigram_scores.filter(has_long_words), "t_score"),
    "unfiltered": build_table(bigrams, bigram_scores, "t_score"),
    "bigrams": build_table(bigrams, bigram_scores, "len"),
}


def run_experiment(feature_set, metric_flag):
    rows = pl.DataFrame(np.hstack([tables[name] for name in feature_set.split("+")])).with_columns(author=author_ids)
    with tempfile.TemporaryDirectory() as directory:
        rows[: len(train_paths)].write_csv(Path(directory, "train"), include_header=False)
        rows[len(train_paths) :].write_csv(Path(directory, "test"), include_header=False)
        command = ["timbl", "-f", "train", "-t", "test", "-o", "output", metric_flag]
        subprocess.run(command, cwd=directory, check=True, capture_output=True)
        return [int(line.rpartition(",")[2]) for line in Path(directory, "output").read_text().splitlines()]


experiments = itertools.product(FEATURE_SETS, METRIC_FLAGS)
predictions = list(ridge.thread_pool.map(lambda experiment: run_experiment(*experiment), experiments))
classifier, _ = ridge.train_classifier(train_paths, train_author_ids)
predictions.append(ridge.attribute_texts(classifier, test_paths))
print(json.dumps([author_names[predicted_ids].tolist() for predicted_ids in predictions]))
