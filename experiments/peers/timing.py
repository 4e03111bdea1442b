"""What every contender shares: reading the job's matrices and reporting a measurement."""

import json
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
PATIENCE_SECONDS = 3.0


def load(name: str, dtype: str = "float64") -> Array:
    values = np.fromfile(FOLDER / name, dtype="<f8")
    return values[2:].reshape(int(values[0]), int(values[1])).astype(dtype, copy=False)


def peak_megabytes() -> float | None:
    status = Path("/proc/self/status")
    if not status.exists():
        return None
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024


def report(work: Callable[[], T], answer: Callable[[T], ArrayLike]) -> None:
    """Repeat `work` for a while; print its fastest time and the answer from its result."""
    begun, seconds = time.perf_counter(), float("inf")
    while True:
        start = time.perf_counter()
        result = work()
        seconds = min(seconds, time.perf_counter() - start)
        if time.perf_counter() - begun > PATIENCE_SECONDS:
            break
    megabytes = peak_megabytes()
    numbers = np.ravel(answer(result)).astype(float).tolist()
    print(json.dumps({"seconds": seconds, "megabytes": megabytes, "answer": numbers}))
