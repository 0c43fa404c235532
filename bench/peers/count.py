"""count.py CORPUS FEATURES FEATURE_COUNT: counting with Polars on all cores.

FEATURES is words, han, words:2, chars:N or collocations:MIN_WORD_LENGTH. Prints CSV with the features as its header
and, except for collocations, a row per text with its token count and feature counts.
"""

import csv
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

BATCH_LENGTH = 4 << 20

corpus_directory, feature_count = Path(sys.argv[1]), int(sys.argv[3])
feature_type, _, feature_parameter = sys.argv[2].partition(":")
WORD_PATTERN = r"\p{Han}|[\p{L}--\p{Han}]+" if feature_type == "han" else r"\p{L}[\p{L}\p{M}]*"


def read_batches(paths):
    """Yields lists of `(row, text)` of similar total length: many short texts, or one chunk of a long text."""
    batch, batch_length = [], 0
    for row, path in enumerate(paths):
        with path.open(encoding="utf-8-sig") as file:
            while text := file.read(4 * BATCH_LENGTH) + file.readline():
                batch.append((row, text))
                batch_length += len(text)
                if batch_length >= BATCH_LENGTH:
                    yield batch
                    batch, batch_length = [], 0
    if batch:
        yield batch


def count_character_ngrams(row, text):
    """Slicing strings is slow, so each n-gram is packed into an integer, at 16 bits per character."""
    ngram_length = int(feature_parameter)
    code_units = np.frombuffer(re.sub(r"\s+", " ", text.lower().replace("’", "'")).encode("utf-16-le"), np.uint16)
    ngram_count = len(code_units) - ngram_length + 1
    keys = sum(
        code_units[i : ngram_count + i].astype(np.uint64) << np.uint64(16 * (ngram_length - 1 - i))
        for i in range(ngram_length)
    )
    return pl.DataFrame({"key": keys}).group_by("key").len().with_columns(row=pl.lit(row, pl.Int64))


def count_batch(batch):
    """Returns the feature counts and, for collocations, the word counts."""
    if feature_type == "chars":
        return pl.concat(count_character_ngrams(row, text) for row, text in batch), None
    texts = pl.DataFrame(batch, schema=["row", "key"], orient="row")
    words = texts.with_columns(pl.col("key").str.to_lowercase().str.extract_all(WORD_PATTERN)).explode(
        "key", empty_as_null=False
    )
    if not feature_parameter:
        return words.group_by("row", "key").len(), None
    bigrams = words.with_columns(pl.col("key") + " " + pl.col("key").shift(-1)).filter(
        pl.col("row") == pl.col("row").shift(-1)
    )
    if feature_type == "words":
        return bigrams.group_by("row", "key").len(), None
    return bigrams.group_by("key").len(), words.group_by("key").len()


def sum_by_key(counts):
    return counts.group_by("key").agg(pl.sum("len"))


def select_top_features(features, score_column):
    sort_columns = [score_column, "key"]
    return features.top_k(feature_count, by=sort_columns, reverse=[False, True]).sort(
        sort_columns, descending=[True, False]
    )


def rank_collocations(bigram_counts, word_counts):
    """Ranks by t-score the bigrams whose words both have the minimum length."""
    expectation_factor = bigram_counts["len"].sum() / word_counts["len"].sum() ** 2
    long_words = word_counts.filter(pl.col("key").str.len_chars() >= int(feature_parameter)).cast({"len": pl.Float64})
    bigrams = bigram_counts.with_columns(pl.col("key").str.split_exact(" ", 1).alias("words")).unnest("words")
    for i in range(2):
        bigrams = bigrams.join(long_words, left_on=f"field_{i}", right_on="key", suffix=f"_{i}")
    t_score = (pl.col("len") - pl.col("len_0") * pl.col("len_1") * expectation_factor) / pl.col("len").sqrt()
    return select_top_features(bigrams.with_columns(t_score=t_score), "t_score")["key"]


paths = sorted(corpus_directory.glob("*.txt"))
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    batch_feature_counts, batch_word_counts = zip(*pool.map(count_batch, read_batches(paths)))
cells = pl.concat(batch_feature_counts)
writer = csv.writer(sys.stdout, lineterminator="\n")

if feature_type == "collocations":
    writer.writerow(rank_collocations(sum_by_key(cells), sum_by_key(pl.concat(batch_word_counts))))
else:
    top_features = select_top_features(sum_by_key(cells), "len").select("key").with_row_index("rank", 1)
    table = np.zeros((len(paths), len(top_features) + 1), np.int64)
    table[:, 0] = cells.group_by("row").agg(pl.sum("len")).sort("row")["len"]
    selected_cells = cells.join(top_features, on="key").group_by("row", "rank").agg(pl.sum("len"))
    table[selected_cells["row"].to_numpy(), selected_cells["rank"].to_numpy()] = selected_cells["len"].to_numpy()
    writer.writerow(["_tokens", *top_features["key"]])
    sys.stdout.write(pl.DataFrame(table).write_csv(include_header=False))
