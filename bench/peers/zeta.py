"""zeta.py CORPUS AUTHOR[,AUTHOR] SLICE_LENGTH: prints the highest Craig's Zeta, computed by Polars."""

import json
import sys

import polars as pl
from shared import words
from shared.corpus import encode_authors

corpus_directory, contrast, slice_length = sys.argv[1], sys.argv[2], int(sys.argv[3])
paths, texts = words.read_texts(corpus_directory)
author_names, author_ids = encode_authors(paths)


def compute_slice_fractions(text_mask):
    """Returns for each word the fraction of the selected texts' slices that contain it."""
    tokens = pl.concat(
        [words.truncate_to_multiple(text, slice_length) for text, is_selected in zip(texts, text_mask) if is_selected]
    )
    slices = tokens.to_frame().lazy().with_columns(slice=pl.int_range(pl.len(), dtype=pl.UInt32) // slice_length)
    return slices.group_by("word").agg(fraction=pl.col("slice").n_unique() / (len(tokens) // slice_length))


masks = [author_names[author_ids] == name for name in contrast.split(",")]
secondary_mask = masks[1] if len(masks) > 1 else ~masks[0]
fractions = compute_slice_fractions(masks[0]).join(compute_slice_fractions(secondary_mask), on="word", how="full")
zeta = pl.col("fraction").fill_null(0) - pl.col("fraction_right").fill_null(0)
print(json.dumps(fractions.select(zeta.max()).collect().item()))
