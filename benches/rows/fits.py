"""Default fits of public data against the peers' defaults, and against the best of 200 of their restarts.

The peer's time is that of one default fit, and its log-likelihood the median over 20 seeds. `fits:iris` chooses by name.
"""

import gzip
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import DATA, WORK, Row, Timed, call, trellis
from hmmlearn import hmm
from sklearn import datasets
from sklearn.mixture import GaussianMixture

from rows._em_peers import Array, hush

SEEDS, RESTARTS = 20, 200


def table(name: str, columns: range) -> Array:
    rows = np.genfromtxt(DATA / name, delimiter=",", skip_header=1, usecols=columns, ndmin=2)
    return np.asarray(rows[~np.isnan(rows).any(1)])


def genome() -> Array:
    lines = gzip.decompress((DATA / "lambda_phage.fa.gz").read_bytes()).decode().splitlines()
    return np.array([["ACGT".index(base)] for base in "".join(lines[1:])])


def cases() -> list[tuple[str, Array, str, int]]:
    faithful, quakes = table("faithful.csv", range(2)), table("earthquakes.csv", range(1, 2)).astype(int)
    return [
        ("faithful", faithful, "gmm", 2),
        ("faithful", faithful, "gmm", 3),
        ("earthquakes", quakes, "poisson", 2),
        ("earthquakes", quakes, "poisson", 3),
        ("lambda phage", genome(), "categorical", 2),
        ("faithful", faithful, "gaussian", 3),
        ("penguins", table("penguins.csv", range(2, 6)), "gmm", 4),
        ("iris", datasets.load_iris().data, "gmm", 3),
        ("wine", datasets.load_wine().data, "gmm", 3),
        ("breast cancer", datasets.load_breast_cancer().data[:, 10:16], "gmm", 4),
        ("diabetes", datasets.load_diabetes(scaled=False).data[:, [0, 2, 3, 4, 6]], "gmm", 3),
    ]


def estimator(kind: str, size: int, seed: int, patient: bool) -> Any:
    """With the peer's defaults, or else run to convergence."""
    if kind == "gmm":
        more = {"tol": 1e-6, "max_iter": 1000, "init_params": ["kmeans", "k-means++"][seed % 2]} if patient else {}
        return GaussianMixture(size, random_state=seed, **more)
    more = {"tol": 1e-4, "n_iter": 300, "implementation": "scaling"} if patient else {}
    if kind == "gaussian":
        return hmm.GaussianHMM(size, "full", random_state=seed, **more)
    return (hmm.PoissonHMM if kind == "poisson" else hmm.CategoricalHMM)(size, random_state=seed, **more)


def score(fitted: Any, data: Array) -> float:
    return float(fitted.score(data)) * (len(data) if isinstance(fitted, GaussianMixture) else 1)


def sound_score(fitted: Any, data: Array) -> float:
    """The log-likelihood, unless a component rests on scikit-learn's floor, as one that has collapsed does."""
    flat = isinstance(fitted, GaussianMixture) and np.linalg.eigvalsh(fitted.covariances_).min() < 1.01e-6
    return -np.inf if flat else score(fitted, data)


def restart(kind: str, size: int, seed: int, data: Array) -> float:
    try:
        return sound_score(estimator(kind, size, seed, patient=True).fit(data), data)
    except ValueError:
        # hmmlearn fails outright when a state dies.
        return -np.inf


def best_restart(name: str, data: Array, kind: str, size: int) -> tuple[int, float]:
    """How many restarts the peer had, and their best. They take minutes, so the result is kept."""
    count, kept = RESTARTS if len(data) < 10_000 else 10, WORK / f"restarts-{name}-{kind}-{size}.txt"
    if not kept.exists():
        kept.write_text(str(max(restart(kind, size, seed, data) for seed in range(count))))
    return count, float(kept.read_text())


def rows(only: str) -> Iterator[Row]:
    hush()
    for name, data, kind, size in cases():
        if only not in name:
            continue
        path, columns = WORK / "fit.csv", ",".join(f"x{column + 1}" for column in range(data.shape[1]))
        np.savetxt(path, data, "%.10g", ",", header=columns, comments="")
        command = ["gmm", "--components"] if kind == "gmm" else ["baum-welch", "--emission", kind, "--states"]
        ours = trellis(*command, size, path, "--columns", columns, "--format", "json")
        found = json.loads(ours.output)["log_likelihood"]
        defaults = [call(partial(estimator(kind, size, seed, patient=False).fit, data)) for seed in range(SEEDS)]
        seconds = float(np.median([timed.seconds for timed, _ in defaults]))
        usual = np.median([score(fitted, data) for _, fitted in defaults])
        restarts, best = best_restart(name, data, kind, size)
        work = f"Default fit: {name}, {'GMM' if kind == 'gmm' else kind + ' HMM'}, K = {size}"
        evidence = f"log L {found:.3f}; peer's default {usual:.3f}, best of {restarts} {best:.3f}"
        peer = "scikit-learn" if kind == "gmm" else "hmmlearn"
        yield Row(work, peer, ours, Timed(seconds), 0, found > best - 0.01, evidence)
