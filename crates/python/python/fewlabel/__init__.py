"""Which rows of a table to measure next, predictions for the rest, and when to stop."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from ._arrays import DunnPair, benjamini_hochberg, dunn, next_rows
    from ._campaign import best, example, predict, simulate, status, suggest
    from ._classifiers import ActiveAdaBoostClassifier, VQClassifier
    from ._gp import GPClassifier, GPRegressor
    from ._kmeans import KMeans

__version__ = VERSION
__all__ = [
    "ActiveAdaBoostClassifier",
    "DunnPair",
    "GPClassifier",
    "GPRegressor",
    "KMeans",
    "VQClassifier",
    "benjamini_hochberg",
    "best",
    "dunn",
    "example",
    "next_rows",
    "predict",
    "simulate",
    "status",
    "suggest",
]


def __getattr__(name: str) -> object:
    # Importing scikit-learn takes a second, which the command should not wait for.
    if name in __all__:
        for module in ("_arrays", "_campaign", "_kmeans", "_gp", "_classifiers"):
            if found := getattr(import_module(f".{module}", __name__), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
