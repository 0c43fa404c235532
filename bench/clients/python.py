"""Times the installed Python package against the command and SciPy: python bench/clients/python.py NOVELS [RUNS]"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import zscore

import burrows
from burrows._process import build_node_command, stop_engine


def print_medians(run_count, functions):
    """Alternates the functions, so that a change in the machine's load affects all alike."""
    seconds = {title: [] for title in functions}
    for _ in range(run_count):
        for title, function in functions.items():
            start_time = time.perf_counter()
            function()
            seconds[title].append(time.perf_counter() - start_time)
    for title, times in seconds.items():
        print(f"{title}: {1000 * median(times):.1f} ms")


directory, run_count = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 7
texts = {path.stem: path.read_text("utf-8", "replace") for path in sorted(directory.iterdir())}
command = [*build_node_command("cli.cjs"), "sweep", directory]
matrix = np.random.default_rng(1).random((4000, 1000))
short_texts = {name: text[:2000] for name, text in list(texts.items())[:10]}

print_medians(run_count, {"job A, path, first call": lambda: (stop_engine(), burrows.sweep(directory))})
print_medians(
    run_count,
    {
        "job A, command": lambda: subprocess.run(command, capture_output=True, check=True),
        "job A, path": lambda: burrows.sweep(directory),
        "job A, strings": lambda: burrows.sweep(texts),
    },
)
print_medians(
    200,
    {
        "distances of 10 short texts": lambda: burrows.distances(short_texts),
        "pairwise_distances, 20 x 50": lambda: burrows.pairwise_distances(matrix[:20, :50]),
    },
)
print_medians(
    3,
    {
        "Delta, 4,000 x 1,000": lambda: burrows.pairwise_distances(matrix, measure="burrows"),
        "Delta, 4,000 x 1,000, SciPy": lambda: pdist(zscore(matrix, ddof=1), "cityblock") / 1000,
    },
)
