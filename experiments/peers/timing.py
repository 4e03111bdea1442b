"""What every contender shares: reading the job's files and reporting a measurement.

A script gets its own arguments first, and last the folder that holds the job's files.
"""

import json
import os
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
T = TypeVar("T")
FOLDER = Path(sys.argv[-1])
THREADS = int(os.environ.get("OMP_NUM_THREADS", "1"))
PATIENCE_SECONDS = 1.0
# A first run pays for imports and cold caches. It stands alone only if it takes this long.
LONG_SECONDS = 4.0
MOST_BYTES = 16 << 30


def load(name: str, dtype: str = "float64") -> Array:
    rows, columns = np.fromfile(FOLDER / name, dtype="<u8", count=2)
    values = np.fromfile(FOLDER / name, dtype="<f4", offset=16)
    return values.reshape(int(rows), int(columns)).astype(dtype, copy=False)


def peak_megabytes() -> float | None:
    status = Path("/proc/self/status")
    if not status.exists():
        return None
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024


def report(
    work: Callable[[], T],
    answer: Callable[[T], ArrayLike],
    peak: Callable[[], float | None] = peak_megabytes,
) -> None:
    """Repeat `work` for a while; print its fastest time and the answer from its result.

    Work that asks for more than MOST_BYTES is reported as null.
    """
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    times: list[float] = []
    while True:
        start = time.perf_counter()
        try:
            result = work()
        except MemoryError:
            print("null")
            return
        end = time.perf_counter()
        times.append(end - start)
        if len(times) == 1:
            deadline = end + PATIENCE_SECONDS
        if end > deadline or times[0] > LONG_SECONDS:
            break
        del result
    megabytes = peak()
    numbers = np.ravel(answer(result)).astype(float).tolist()
    print(json.dumps({"seconds": min(times), "megabytes": megabytes, "answer": numbers}))
