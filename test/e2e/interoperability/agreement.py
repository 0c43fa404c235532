"""Checks the input and output files against NumPy, SciPy and pyarrow. Run by languages.test.js."""

import io
import subprocess
import sys
from urllib.request import Request, urlopen

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-10)


def run_burrows(*args, **options):
    return subprocess.run(["burrows", *args], stdout=subprocess.PIPE, check=True, **options).stdout


def request_distances(matrix):
    body = io.BytesIO()
    np.save(body, matrix)
    headers = {"Content-Type": "application/x-npy", "Accept": "application/x-npy"}
    with urlopen(Request(f"{sys.argv[1]}/v1/distances", body.getvalue(), headers)) as response:
        return np.load(io.BytesIO(response.read()))


counts = pd.read_csv("counts.csv", index_col="_text")
word_counts = counts.drop(columns=["_author", "_tokens"])
frequencies = word_counts.to_numpy() / counts[["_tokens"]].to_numpy()
z = zscore(frequencies, ddof=1)
delta = pdist(z, "cityblock") / z.shape[1]
cosine = squareform(pdist(z, "cosine"))

# An Arrow table in a pipe, and a matrix in a request, give SciPy's distances.
arrow_buffer = io.BytesIO()
counts.reset_index().to_feather(arrow_buffer)
npy_bytes = run_burrows("distances", "-", "--measure", "burrows", "--format", "npy", input=arrow_buffer.getvalue())
assert_close(np.load(io.BytesIO(npy_bytes)), squareform(delta))
assert_close(request_distances(frequencies), cosine)

# The output files open in pyarrow and NumPy.
for reader, layout in [(pa.ipc.open_file, "arrow"), (pa.ipc.open_stream, "arrow-stream")]:
    table = reader(run_burrows("count", "counts.csv", "--format", layout)).read_all()
    table.validate(full=True)
    pd.testing.assert_frame_equal(table.to_pandas().set_index("_text"), counts, check_dtype=False)
for name in ["cosine.npy", "cosine.arrow"]:
    run_burrows("distances", "counts.csv", "-o", name)
assert_close(np.load("cosine.npy"), cosine)
assert_close(pd.read_feather("cosine.arrow").iloc[:, 1:], cosine)

# Files from NumPy and pandas open in burrows, in any dtype and layout.
raw_counts = word_counts.to_numpy()
expected_distances = squareform(pdist(zscore(raw_counts / raw_counts.sum(axis=1, keepdims=True), ddof=1), "cosine"))
for dtype, order in [("i8", "C"), ("u8", "F"), ("i2", "F"), ("f4", "C")]:
    assert_close(request_distances(raw_counts.astype(dtype, order=order)), expected_distances)
assert_close(request_distances(z), cosine)
for compression in ["lz4", "zstd"]:
    word_counts.rename_axis(None).to_feather("pandas.feather", compression=compression, chunksize=5)
    run_burrows("distances", "pandas.feather", "-o", "distances.csv")
    result = pd.read_csv("distances.csv", index_col=0)
    assert list(result.index) == list(counts.index)
    assert_close(result, expected_distances)
print("agreed")
