"""The `current` or the `released` fewlabel command, with the arguments that follow.

The current one may map 3 GB.
The answer has a number for each row written: the prediction, if there is one.
"""

import csv
import os
import resource
import subprocess
import sys

from timing import FOLDER, report

MOST_BYTES = 3 << 30
PROGRAM = os.environ[f"FEWLABEL_{sys.argv[1].upper()}"]


def limit_memory() -> None:
    if sys.platform == "linux" and sys.argv[1] == "current":
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def run() -> None:
    with (FOLDER / "out.csv").open("wb") as out:
        line = [PROGRAM, *sys.argv[2:-1]]
        subprocess.run(line, cwd=FOLDER, stdout=out, check=True, preexec_fn=limit_memory)


def answer(_: None) -> list[float]:
    with (FOLDER / "out.csv").open() as out:
        is_numeric = sys.argv[2] == "predict"
        return [float(row["y_predicted"]) if is_numeric else 0 for row in csv.DictReader(out)]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


report(run, answer, peak_megabytes)
