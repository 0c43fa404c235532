from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform

import burrows


def compute_delta(counts):
    frequencies = counts / counts.sum(axis=1, keepdims=True)
    z_scores = (frequencies - frequencies.mean(axis=0)) / frequencies.std(axis=0, ddof=1)
    return squareform(pdist(z_scores, "cityblock")) / counts.shape[1]


@pytest.fixture(scope="module")
def counts(texts):
    return pd.DataFrame([Counter(text.split()) for text in texts.values()], list(texts)).fillna(0).astype(int)


NAMED_FORMS = {
    "directory": lambda directory, texts, counts: directory,
    "directory as str": lambda directory, texts, counts: str(directory),
    "paths": lambda directory, texts, counts: directory.glob("*.txt"),
    "paths as str": lambda directory, texts, counts: [str(path) for path in directory.iterdir()],
    "dict": lambda directory, texts, counts: texts,
    "dict of tokens": lambda directory, texts, counts: {name: text.split() for name, text in texts.items()},
    "dict of bytes": lambda directory, texts, counts: {name: text.encode("utf-16") for name, text in texts.items()},
    "dict of paths": lambda directory, texts, counts: {name: directory / f"{name}.txt" for name in texts},
    "records": lambda directory, texts, counts: [{"name": name, "text": text} for name, text in texts.items()],
    "pandas Series": lambda directory, texts, counts: pd.Series(texts),
    "pandas texts": lambda directory, texts, counts: pd.DataFrame({"name": list(texts), "text": list(texts.values())}),
    "Polars texts": lambda directory, texts, counts: pl.DataFrame({"name": list(texts), "text": list(texts.values())}),
    "pandas counts": lambda directory, texts, counts: counts,
    "pandas nullable counts": lambda directory, texts, counts: counts.astype("Int64").mask(counts == 0),
    "Polars counts": lambda directory, texts, counts: pl.DataFrame(counts.reset_index(names="_text").to_dict("list")),
    "count": lambda directory, texts, counts: burrows.count(texts),
    "result of count": lambda directory, texts, counts: burrows.count(texts).result,
    "index": lambda directory, texts, counts: burrows.tabulate(texts),
}
UNNAMED_FORMS = {
    "strings": lambda directory, texts, counts: list(texts.values()),
    "array of strings": lambda directory, texts, counts: np.array(list(texts.values())),
    "Polars Series": lambda directory, texts, counts: pl.Series(list(texts.values())),
    "token lists": lambda directory, texts, counts: [text.split() for text in texts.values()],
    "lists": lambda directory, texts, counts: counts.to_numpy().tolist(),
    "array": lambda directory, texts, counts: counts.to_numpy(),
    "Fortran big-endian array": lambda directory, texts, counts: np.asfortranarray(counts.to_numpy(), ">i4"),
    "CSR": lambda directory, texts, counts: sparse.csr_array(counts.to_numpy()),
    "COO": lambda directory, texts, counts: sparse.coo_matrix(counts.to_numpy()),
}


@pytest.mark.parametrize("form", [*NAMED_FORMS, *UNNAMED_FORMS])
def test_every_form_of_a_corpus_gives_the_same_distances(form, corpus_directory, texts, counts):
    corpus = (NAMED_FORMS | UNNAMED_FORMS)[form](corpus_directory, texts, counts)
    distances = burrows.distances(corpus, measure="burrows")
    np.testing.assert_allclose(distances, compute_delta(counts.to_numpy()), atol=1e-12)
    expected_names = list(texts) if form in NAMED_FORMS else [str(number) for number in range(1, 13)]
    assert list(distances.index) == list(distances.columns) == expected_names


def test_a_string_keeps_its_name_and_may_have_any_code_point():
    counts = burrows.count({"a.txt": "Ørn ørn", "b": "owl \ud800 ørn"})
    assert counts[["ørn", "owl"]].to_dict("index") == {"a.txt": {"ørn": 2, "owl": 0}, "b": {"ørn": 1, "owl": 1}}


@pytest.mark.parametrize("file_name", ["ann_missing.txt", "ann_missing file.txt"])
def test_a_missing_file_in_a_list_of_paths_raises(file_name, corpus_directory):
    paths = [str(path) for path in corpus_directory.iterdir()]
    with pytest.raises(burrows.InputError, match=file_name):
        burrows.count([*paths, str(corpus_directory / file_name)])


def test_paths_relative_to_another_directory_raise():
    with pytest.raises(burrows.InputError, match="no such file"):
        burrows.count(["novels/ann_east.txt", "ben_east.txt"])


@pytest.mark.parametrize("strings", [["see owl.org"], ["and/or owl.org"], ["https://owl.org"], ["owl.org", "an owl"]])
def test_texts_that_end_like_file_names_are_counted(strings):
    assert list(burrows.count(strings)["owl"]) == [1] * len(strings)


def test_a_relative_path_follows_the_working_directory(corpus_directory, tmp_path, monkeypatch):
    monkeypatch.chdir(corpus_directory)
    assert len(burrows.count(".")) == 12
    (tmp_path / "Ø 100%").mkdir()
    monkeypatch.chdir(tmp_path / "Ø 100%")
    (tmp_path / "Ø 100%" / "a_b.txt").write_text("owl")
    assert [record["name"] for record in burrows.count(".").result["provenance"]["inputs"]] == ["a_b.txt"]


def test_options_take_files_frames_and_any_iterable(texts, tmp_path):
    (tmp_path / "words.txt").write_text("ban\nbat\n")
    for words in [tmp_path / "words.txt", str(tmp_path / "words.txt"), {"ban", "bat"}, pd.Series(["ban", "bat"])]:
        assert sorted(burrows.count(texts, words=words).columns[2:]) == ["ban", "bat"]
    metadata = pd.DataFrame({"period": [1, 2] * 6}, list(texts))
    assert list(burrows.count(texts, metadata=metadata, label="period")["_author"]) == ["1", "2"] * 6
    for mfw in [range(10, 31, 10), np.arange(10, 31, 10), "10:30:10"]:
        assert list(burrows.sweep(texts, mfw=mfw)["mfw"].unique()) == [10, 20, 30]


def test_several_corpora_and_a_corpus_as_an_option(texts, other_texts):
    scores = burrows.sweep([texts, burrows.tabulate(other_texts)], mfw=20)
    assert {"corpus 1", "corpus 2"} <= set(scores["corpus"])
    impostors = {f"other{name}": text for name, text in other_texts.items()}
    result = burrows.verify(texts, {"letter": other_texts["ann_east"][:3000]}, impostors=impostors)
    assert sum(notice.startswith("12 texts") for notice in result.notices) >= 1
    assert set(result["text"]) == {"letter"}


def test_knn_takes_rows_a_frame_or_a_file(tmp_path):
    rows, labels = [[1.5, "red"], [2, "red"], [9, "blue"]], ["a", "a", "b"]
    frame = pd.DataFrame(rows).assign(label=labels)
    assert list(burrows.knn((rows, labels), [[8, "blue"]], metric="O:N1")["predicted"]) == ["b"]
    assert list(burrows.knn(frame, [[8, "blue"]], metric="O:N1")["predicted"]) == ["b"]
    assert list(burrows.knn((np.array([[1], [9]]), [0, 1]), np.array([[8]]), metric="N")["predicted"]) == ["1"]
    frame.to_csv(tmp_path / "rows.data", header=False, index=False)
    assert len(burrows.knn(tmp_path / "rows.data")) == 3


def test_pairwise_distances_equal_scipy():
    generator = np.random.default_rng(3)
    references, queries = generator.random((400, 30)), generator.random((350, 30)).round(1)
    z_scores = [(rows - references.mean(axis=0)) / references.std(axis=0, ddof=1) for rows in (queries, references)]
    expected = cdist(*z_scores, "cityblock") / 30
    for matrix in [queries, sparse.csc_array(queries), pd.DataFrame(queries)]:
        distances = burrows.pairwise_distances(matrix, references, measure="burrows")
        np.testing.assert_allclose(distances, expected, atol=1e-12)
    assert distances.flags.writeable


def test_an_input_may_be_omitted_if_an_option_replaces_it(texts, other_texts, tmp_path):
    names = list(texts)
    pairs = pd.DataFrame({"id": names, "pair": [[texts[name], other_texts[name]] for name in names]})
    pairs.to_json(tmp_path / "pairs.jsonl", orient="records", lines=True)
    assert len(burrows.verify(pairs=tmp_path / "pairs.jsonl")) == 12


def test_a_frame_may_have_mixed_columns_but_needs_one():
    frame = pd.DataFrame({"text": ["owl", "mill"], "year": [1850, "unknown"], "note": [None, None]})
    assert [text["metadata"]["year"] for text in burrows.count(frame).result["texts"]] == ["1850", "unknown"]
    with pytest.raises(burrows.InputError, match="without columns"):
        burrows.count(pd.DataFrame())
