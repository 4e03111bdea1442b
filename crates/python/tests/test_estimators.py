import pickle

import numpy as np
import pytest
from sklearn import cluster
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from fewlabel import ActiveAdaBoostClassifier, GPClassifier, GPRegressor, KMeans, VQClassifier

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 5)) + 3 * RNG.integers(0, 2, size=(600, 5))


@pytest.mark.parametrize(
    "estimator",
    [
        KMeans(),
        KMeans(init="random"),
        GPRegressor(),
        GPClassifier(),
        VQClassifier(),
        ActiveAdaBoostClassifier(),
    ],
    ids=repr,
)
def test_scikit_learns_checks_pass(estimator):
    assert any(check["status"] == "passed" for check in check_estimator(estimator))


@pytest.mark.parametrize("stop", [{"max_iter": 3}, {"tol": 0}, {"tol": 0.01}])
def test_kmeans_is_scikit_learns(stop):
    ours, theirs = (kind(7, init=X[:7], **stop).fit(X) for kind in (KMeans, cluster.KMeans))
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-5)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_array_equal(ours.predict(X), theirs.labels_)
    assert ours.n_iter_ == theirs.n_iter_
    assert [ours.inertia_, -ours.score(X)] == pytest.approx([theirs.inertia_] * 2)


def test_any_layout_and_float_type_is_read():
    x = X.astype(np.float16).astype(np.float64)
    unaligned = np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(x.shape)
    layouts = [np.asfortranarray(x), np.repeat(x, 2, axis=1)[:, ::2], x[::-1].copy()[::-1]]
    types = [x.astype(kind) for kind in (np.float16, np.float32, np.longdouble, ">f8")]
    expected = KMeans(random_state=0).fit(x).labels_
    for other in [unaligned, *layouts, *types]:
        np.testing.assert_array_equal(KMeans(random_state=0).fit(other).labels_, expected)


def test_the_gp_knows_its_error():
    y = np.sin(X[:, 0]) + X[:, 1] + 0.2 * np.random.default_rng(1).normal(size=600)
    model = pickle.loads(pickle.dumps(GPRegressor().fit(X[:80], y[:80], pool=X)))
    values, deviations = model.predict(X[80:], return_std=True)
    low, high = model.predict_interval(X[80:])
    error = np.sqrt(np.mean((values - y[80:]) ** 2))
    assert error < 0.3
    assert deviations.mean() == pytest.approx(error, rel=0.3)
    assert 0.8 < np.mean((low < y[80:]) & (y[80:] < high)) < 0.98


def test_the_classifier_gains_from_unlabelled_rows():
    digits, classes = load_digits(return_X_y=True)
    alone, helped = (GPClassifier().fit(digits[:30], classes[:30], pool) for pool in (None, digits))
    assert helped.score(digits, classes) > alone.score(digits, classes) + 0.05


def test_a_search_over_a_pipeline_finds_the_better_setting():
    digits, classes = load_digits(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), ActiveAdaBoostClassifier(3, random_state=0))
    grid = {"activeadaboostclassifier__n_codewords": [1, 16]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2).fit(digits, classes)
    assert list(search.best_params_.values()) == [16]
    assert search.best_score_ > 0.9
    for last in (GPRegressor(), VQClassifier(4)):
        pipeline = make_pipeline(KMeans(random_state=0), last)
        search = GridSearchCV(pipeline, {"kmeans__n_clusters": [1, 8]}, cv=2)
        assert search.fit(X[:200], X[:200, 0] > 1.5).best_params_ == {"kmeans__n_clusters": 8}


@pytest.mark.parametrize(
    "estimator",
    [KMeans(-1), KMeans(tol=-1), KMeans(2, init=X[:3]), KMeans(init="?"), VQClassifier(power=0)],
)
def test_a_bad_setting_is_a_value_error(estimator):
    with pytest.raises(ValueError, match=r"not|expected"):
        estimator.fit(X, X[:, 0] > 0)
