"""knn.py TRAIN TEST|leave_one_out ROW_COUNT FLAG...: runs `timbl` on the first ROW_COUNT rows of TEST.

Prints as JSON its output `lines`, and the `seconds` that it would take for all rows.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

train_path, test_path, row_count, *flags = sys.argv[1:]

with tempfile.TemporaryDirectory() as directory:
    output_path = Path(directory, "output")
    sample_fraction = 1
    if test_path != "leave_one_out":
        test_rows = Path(test_path).read_text().splitlines()
        sample_fraction = min(1, int(row_count) / len(test_rows))
        test_path = Path(directory, "test")
        test_path.write_text("\n".join(test_rows[: int(row_count)]) + "\n")
    command = ["timbl", "-f", train_path, "-t", test_path, "-o", output_path, *flags]
    start_time = time.perf_counter()
    log = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    wall_seconds = time.perf_counter() - start_time
    # Reading and feature weighting happen once, so only the time for the test rows is extrapolated.
    test_seconds = float(re.findall(r"Seconds taken: ([\d.]+)", log)[-1])
    seconds = wall_seconds + test_seconds * (1 / sample_fraction - 1)
    print(json.dumps({"seconds": seconds, "lines": output_path.read_text().splitlines()}))
