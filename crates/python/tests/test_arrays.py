import multiprocessing
import signal
import threading
import time
import tracemalloc

import numpy as np
import pytest
from scipy import stats

import fewlabel

X = np.random.default_rng(0).normal(size=(200, 3))


def test_greedy_sampling_takes_the_farthest_row():
    y = np.where(np.arange(200) < 8, X[:, 0], np.nan)
    chosen = list(range(8))
    for _ in range(4):
        chosen.append(np.linalg.norm(X[:, None] - X[chosen], axis=2).min(axis=1).argmax())
    assert list(fewlabel.next_rows(X, y, 4, strategy="gs", standardise=False)) == chosen[8:]


@pytest.mark.parametrize("strategy", ["variance-reduction", "rd-emcm", "qbc", "igs", "random"])
def test_only_open_rows_are_picked(strategy):
    y = [1.0, 2.0, None, *[np.nan] * 9]
    options = {"strategy": strategy, "pending": [2], "skipped": np.arange(12) == 3}
    assert sorted(fewlabel.next_rows(X[:12], y, 50, **options)) == list(range(4, 12))


@pytest.mark.parametrize(
    "arguments",
    [{"X": X[0]}, {"X": X * np.nan}, {"y": [1]}, {"y": X * np.inf}, {"n": -1}, {"pending": [200]}],
)
def test_bad_arrays_are_value_errors(arguments):
    with pytest.raises(ValueError, match=r"shape|NaN|invalid|pending"):
        fewlabel.next_rows(**{"X": X, **arguments})


def test_the_statistics_agree_with_scipy():
    groups = [[1, 2, 2, 5, 7], [2, 6, 8, 8, 9, 11]]
    (pair,) = fewlabel.dunn(groups)
    assert pair.z < 0
    assert pair.p == pytest.approx(stats.kruskal(*groups).pvalue)
    p = [0.04, 0.001, 0.3, 0.02]
    np.testing.assert_allclose(fewlabel.benjamini_hochberg(p), stats.false_discovery_control(p))


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_contiguous_matrix_is_not_copied(order, dtype):
    x, model = np.tile(X, (50, 20)).astype(dtype, order=order), fewlabel.KMeans(2)
    tracemalloc.start()
    model.fit(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4


@pytest.mark.parametrize(
    "endless",
    [
        lambda: fewlabel.KMeans(50, n_init=10**8).fit(X),
        lambda: fewlabel.ActiveAdaBoostClassifier(10**8).fit(X, X[:, 0] > 0),
        lambda: fewlabel.simulate(fewlabel.example("autompg", full=True), "mpg", runs=60000),
    ],
)
def test_another_thread_runs_and_can_interrupt(endless):
    def interrupt():
        time.sleep(1)
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert len(fewlabel.next_rows(X)) == 1


def test_a_forked_process_works():
    expected = fewlabel.next_rows(X)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fewlabel.next_rows, (X,)).get(timeout=120) == expected
