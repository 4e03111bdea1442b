"""Print scikit-learn's predictions at fixed hyperparameters, for `reference.json`."""

import json

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, Matern, WhiteKernel

A, B, C, G, S = 0.7, 1.3, 0.4, 0.9, 0.05
RELEVANCES = np.array([1.5, 0.6, 1.0])

rng = np.random.default_rng(0)
coordinates, waves = rng.normal(size=(25, 3)).round(3), rng.normal(size=(25, 6)).round(3)
y = rng.normal(size=15).round(3)

# The waves belong to the second input. An all but endless length scale hides them from the Matérn.
features = np.hstack([np.sqrt(A) * coordinates * RELEVANCES, np.sqrt(C) * waves * RELEVANCES[1]])
smooth = Matern([np.sqrt(A) / G] * 3 + [1e12] * 6, nu=2.5)
kernel = DotProduct(np.sqrt(10)) + B * smooth + WhiteKernel(S)
gp = GaussianProcessRegressor(kernel, alpha=0, optimizer=None).fit(features[:15], y)
mean, deviation = gp.predict(features[15:], return_std=True)
reference = {
    "parameters": [A, B, C, G, S, *RELEVANCES],
    "coordinates": coordinates.ravel().tolist(),
    "waves": waves.ravel().tolist(),
    "y": y.tolist(),
    "mean": mean.tolist(),
    "deviation": deviation.tolist(),
    "log_likelihood": [gp.log_marginal_likelihood_value_],
}
print(json.dumps(reference))
