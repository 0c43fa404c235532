"""Writes and reads large tables with Polars and NumPy, in the format of the file's extension.

tables.py count|distances CORPUS SEGMENT_LENGTH MFW OUTPUT    writes the counts of segments, or their Cosine Delta
tables.py read TABLE MFW                                      prints the counts of the most frequent features
"""

import sys

import numpy as np


def write_table(analysis, corpus_directory, segment_length, mfw, output_path):
    import polars as pl
    from shared import words

    paths, texts = words.read_texts(corpus_directory)
    # Alphabetical ids make the stable sort by frequency break ties as burrows does.
    vocabulary = words.count_words(texts)[1].sort()
    text_segments = words.split_segments(words.encode_words(texts, vocabulary), segment_length)
    row_names = [f"{path.stem}#{i + 1}" for path, matrix in zip(paths, text_segments) for i in range(len(matrix))]
    segments = np.concatenate(text_segments)
    totals = np.bincount(segments.ravel())
    column_map = words.build_column_map(totals, mfw)
    cells = np.empty((len(segments), mfw), np.uint32)
    for row, word_ids in zip(cells, segments):
        row[:] = np.bincount(column_map[word_ids], minlength=mfw + 1)[:mfw]
    header = vocabulary[words.select_top_ids(totals, mfw)].to_list()
    if analysis == "distances":
        vectors = cells - cells.mean(axis=0)
        vectors /= np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        cells, header = vectors @ vectors.T, row_names
        np.subtract(1, cells, out=cells)

    if output_path.endswith(".json"):
        pl.DataFrame({"text": row_names, "row": cells}).write_ndjson(output_path)
        return
    # The transpose of a symmetric matrix is the same matrix in column-major order, which Polars uses.
    frame = pl.from_numpy(cells.T if analysis == "distances" else cells, header, orient="row")
    frame.insert_column(0, pl.Series("_text", row_names))
    (frame.write_csv if output_path.endswith(".csv") else frame.write_ipc)(output_path)


def print_top_columns(table_path, mfw):
    if table_path.endswith(".npy"):
        cells = np.load(table_path, mmap_mode="r")
        top_cells = cells[:, np.argsort(-cells.sum(axis=0), kind="stable")[:mfw]]
        print("\n".join(",".join(map(str, row)) for row in top_cells.astype(int).tolist()))
        return
    import polars as pl

    frame = (pl.read_csv if table_path.endswith(".csv") else pl.read_ipc)(table_path).drop(
        "_text", "_author", "_tokens"
    )
    totals = np.array([column.sum() for column in frame])
    sys.stdout.write(frame[:, np.argsort(-totals, kind="stable")[:mfw].tolist()].write_csv(include_header=False))


operation, input_path, *parameters = sys.argv[1:]
if operation == "read":
    print_top_columns(input_path, int(parameters[0]))
else:
    write_table(operation, input_path, int(parameters[0]), int(parameters[1]), parameters[2])
