"""scikit-learn's k-means from ten k-means++ starts, in the float type given as argument."""

import sys

from sklearn.cluster import KMeans
from timing import load, report

x = load("x", sys.argv[1])
report(lambda: KMeans(36, n_init=10, random_state=0).fit(x), lambda fitted: fitted.inertia_)
