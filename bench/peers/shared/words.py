"""Word counts by Polars, and Cosine Delta by NumPy. A text is a Polars series of words, or an array of word ids."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from shared.corpus import list_texts

DEFAULT_MFW = 2000


def read_texts(corpus_path, keep_case=False):
    """Returns the paths of the texts in `corpus_path`, and the words of each."""

    def read_words(path):
        text = pl.Series("word", [path.read_text("utf-8")])
        cased_text = text if keep_case else text.str.to_lowercase()
        return cased_text.str.extract_all(r"\p{L}[\p{L}\p{M}]*").explode(empty_as_null=False)

    paths = list_texts(corpus_path)
    with ThreadPoolExecutor() as pool:
        return paths, list(pool.map(read_words, paths))


def count_words(texts):
    """Returns each text's word counts, and the vocabulary in descending order of frequency."""
    with ThreadPoolExecutor() as pool:
        word_counts = list(pool.map(lambda words: words.value_counts(), texts))
    totals = pl.concat(word_counts).group_by("word").sum()
    return word_counts, totals.sort(["count", "word"], descending=[True, False])["word"]


def build_frequency_table(texts, mfw, counts_and_vocabulary=None):
    """Returns the relative frequencies of the `mfw` most frequent words. The last argument is from `count_words`."""
    word_counts, vocabulary = counts_and_vocabulary or count_words(texts)
    top_words = vocabulary.head(mfw).to_frame()
    rows = [top_words.join(counts, on="word", how="left", maintain_order="left")["count"] for counts in word_counts]
    return np.array([row.fill_null(0).to_numpy() / len(text) for row, text in zip(rows, texts)])


def encode_words(texts, vocabulary):
    """Replaces each word by its index in `vocabulary`, or by `len(vocabulary)` if it is absent."""
    word_type = pl.Enum(vocabulary)
    return [
        words.cast(word_type, strict=False).to_physical().cast(pl.Int64).fill_null(len(vocabulary)).to_numpy()
        for words in texts
    ]


def truncate_to_multiple(text, segment_length):
    return text[: len(text) // segment_length * segment_length]


def split_segments(encoded_texts, segment_length):
    """Returns a matrix for each text, with a row of word ids for each complete segment."""
    return [truncate_to_multiple(word_ids, segment_length).reshape(-1, segment_length) for word_ids in encoded_texts]


def select_top_ids(totals, mfw):
    return np.argsort(-totals, kind="stable")[:mfw]


def build_column_map(totals, mfw):
    """Maps each word id to its rank by `totals`, or to `mfw` if its rank is not below `mfw`."""
    column_map = np.full(len(totals), mfw)
    top_ids = select_top_ids(totals, mfw)
    column_map[top_ids] = np.arange(len(top_ids))
    return column_map


def compute_frequencies(passages, mfw):
    """Returns a row of relative frequencies for each array of column indices. The index `mfw` means any other word."""
    return np.array([np.bincount(columns, minlength=mfw + 1)[:mfw] / len(columns) for columns in passages])


def compute_top_frequencies(passages, mfw):
    """Returns the relative frequencies of the `mfw` word ids that are most frequent in `passages`."""
    column_map = build_column_map(np.bincount(np.concatenate(passages)), mfw)
    return compute_frequencies((column_map[word_ids] for word_ids in passages), mfw)


def compute_z_scores(frequencies, reference=None):
    """Standardizes each column by the mean and deviation of `reference`, which defaults to `frequencies`."""
    reference = frequencies if reference is None else reference
    deviations = reference.std(axis=0, ddof=1)
    return (frequencies - reference.mean(axis=0)) / np.where(deviations > 0, deviations, np.inf)


def compute_cosine_distances(a, b):
    return np.maximum(0, 1 - a @ b.T / np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1)))
