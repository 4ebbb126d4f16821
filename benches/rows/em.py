"""Thirty EM updates from one start: the whole trellis process against the peer's fit alone.

`em:main`, `em:between`, `em:random` and `em:library` choose a set of rows, `em:between2` one row of a set.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import ROOT, WORK, Row, Timed, process, trellis
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from rows._em_peers import UPDATES, Array, Model, peer

STRUCTURES = ["full", "tied", "diagonal", "spherical"]


@dataclass(frozen=True)
class Shape:
    #: "gmm", or an HMM's kind of emission.
    kind: str
    states: int
    #: Columns, or symbols.
    width: int
    length: int
    covariance: str = "full"
    sequences: int = 1
    missing: float = 0
    stay: float = 0.9
    goal: float = 10

    def __str__(self) -> str:
        parts = ["GMM" if self.kind == "gmm" else f"{self.kind.capitalize()} HMM"]
        gaussian = self.kind not in ("categorical", "poisson")
        parts += [self.covariance] * gaussian + [f"K = {self.states}"] + [f"D = {self.width}"] * gaussian
        parts += [f"{self.width} symbols"] * (self.kind == "categorical")
        parts += [f"{'N' if self.kind == 'gmm' else 'T'} = {self.length:,}"]
        parts += [f"{self.sequences:,} sequences"] * (self.sequences > 1)
        parts += [f"{self.missing:.0%} missing"] * (self.missing > 0) + [f"stay {self.stay}"] * (self.stay != 0.9)
        return ", ".join(parts)


MAIN = [
    Shape("categorical", 4, 8, 1_000_000),
    Shape("categorical", 64, 100, 50_000),
    Shape("gaussian", 8, 3, 200_000),
    Shape("gmm", 5, 2, 500_000),
    Shape("gmm", 8, 8, 200_000),
    Shape("gmm", 16, 64, 20_000, goal=5),
]
BETWEEN = [
    Shape("categorical", 2, 4, 1_000_000, stay=0.9999),
    Shape("categorical", 7, 20, 60_000, sequences=3000),
    Shape("poisson", 3, 1, 300_000),
    Shape("gaussian", 2, 1, 500_000, "diagonal"),
    Shape("mixture", 3, 2, 50_000),
    Shape("gmm", 11, 21, 50_000, "diagonal"),
    Shape("gmm", 8, 300, 10_000, "diagonal"),
    Shape("gmm", 7, 5, 100_000, missing=0.1),
]


def random_shapes() -> list[Shape]:
    random, shapes = np.random.default_rng(0), []
    for kind in ["gmm", "gaussian", "gmm", "categorical"] * 3:
        states, width = (int(np.exp(random.uniform(0.7, 3.5))) for _ in range(2))
        length = int(round(3e6 / states / (4 if kind == "categorical" else 3 + width) ** 0.8, -3))
        shapes.append(Shape(kind, states, width, length, STRUCTURES[random.integers(4)]))
    return shapes


def gaussians(shape: Shape, means: Array) -> Model:
    covariances = [(2 * np.eye(shape.width)).tolist()] * len(means)
    weights = [1 / len(means)] * len(means)
    return {"covariance": shape.covariance, "weights": weights, "means": means.tolist(), "covariances": covariances}


def generate(shape: Shape) -> tuple[Array, Model]:
    """Data from overlapping states, and a start some way from the truth."""
    random, k, d, n = np.random.default_rng(1), shape.states, shape.width, shape.length
    states = random.integers(k, size=n)
    if shape.kind != "gmm":
        states = states[np.maximum.accumulate(np.arange(n) * (random.random(n) > shape.stay))]
    emission: Model = {"kind": shape.kind}
    if shape.kind == "categorical":
        truth = random.dirichlet(np.ones(d), k)
        data = (truth.cumsum(1)[states] < random.random((n, 1))).sum(1, keepdims=True).clip(0, d - 1)
        rows = (truth + random.dirichlet(np.ones(d), k)) / 2
        emission |= {"symbols": [f"s{symbol}" for symbol in range(d)], "probabilities": rows.tolist()}
    elif shape.kind == "poisson":
        data = random.poisson(3 + 6 * states)[:, None]
        emission |= {"rates": (5 + 4.0 * np.arange(k)).tolist()}
    else:
        each = 2 if shape.kind == "mixture" else 1
        components, means = states * each + random.integers(each, size=n), random.normal(0, 2, (k * each, d))
        data = random.normal(size=(n, d))
        for component, mean in enumerate(means):
            mixing = np.eye(d) + random.normal(0, 0.3 / d**0.5, (d, d))
            data[components == component] = mean + data[components == component] @ mixing
        data, means = data.round(6), means + random.normal(0, 0.5, means.shape)
        if shape.kind == "gmm":
            return data, {"format": 1, "kind": "gmm"} | gaussians(shape, means)
        if each > 1:
            emission["mixtures"] = [gaussians(shape, own) for own in means.reshape(k, each, d)]
        else:
            emission |= {key: value for key, value in gaussians(shape, means).items() if key != "weights"}
    transition = (0.5 * np.eye(k) + 0.5 / k).tolist()
    return data, {"format": 1, "kind": "hmm", "start": [1 / k] * k, "transition": transition, "emission": emission}


def files(shape: Shape) -> tuple[Path, Path, Path]:
    """The start, the data as text, and the data for the peer, which has nothing missing."""
    stem = WORK / re.sub(r"\W+", "-", str(shape))
    start, text, array = (stem.with_suffix(suffix) for suffix in (".json", ".txt", ".npy"))
    if not array.exists():
        data, model = generate(shape)
        start.write_text(json.dumps(model))
        if shape.kind == "categorical":
            lines = data.reshape(shape.sequences, -1)
            text.write_text("".join(" ".join(f"s{symbol}" for symbol in line) + "\n" for line in lines))
        else:
            holed = np.where(np.random.default_rng(2).random(data.shape) < shape.missing, np.nan, data)
            header = ",".join(f"x{column + 1}" for column in range(shape.width))
            np.savetxt(text, holed, "%d" if shape.kind == "poisson" else "%.6f", ",", header=header, comments="")
        np.save(array, data)
    return start, text, array


def time_peer(call: str, shape: Shape) -> tuple[Timed, float]:
    start, _, array = files(shape)
    timed = process(
        [sys.executable, Path(__file__).with_name("_em_peers.py"), call, start, array, shape.sequences], repeats=1
    )
    seconds, score = json.loads(timed.output)
    return Timed(seconds, timed.megabytes), score


def marginal_score(model: Model, data: Array) -> float:
    """A mixture's log-likelihood by SciPy, one pattern of missing cells at a time."""
    total = 0.0
    for seen in np.unique(~np.isnan(data), axis=0):
        if seen.any():
            rows = data[(~np.isnan(data) == seen).all(1)][:, seen]
            parts = zip(model["weights"], np.array(model["means"]), np.array(model["covariances"]), strict=True)
            logs = [np.log(w) + multivariate_normal(m[seen], c[seen][:, seen]).logpdf(rows) for w, m, c in parts]
            total += logsumexp(logs, axis=0).sum()
    return total


def compared(work: str, shape: Shape, times: tuple[Timed, Timed], goal: float, ours: float, theirs: float) -> Row:
    name = "scikit-learn" if shape.kind == "gmm" else "hmmlearn"
    return Row(work, name, *times, goal, abs(ours / theirs - 1) < 1e-9, f"log L {ours:.4f} / {theirs:.4f}")


def fit(shape: Shape) -> Row:
    start, text, array = files(shape)
    command = "gmm" if shape.kind == "gmm" else "baum-welch"
    ours = trellis(command, text, "--model", start, "--iterations", UPDATES, "--tolerance", 0, "--format", "json")
    result = json.loads(ours.output)
    assert result["iterations"] == UPDATES
    timed, score = time_peer("fit", shape)
    # The peers take no missing values, and hmmlearn centres a mixture's covariances on the old means.
    # In both cases the fits differ, so the check is on the score of Trellis's model.
    if shape.missing:
        score = marginal_score(result["model"], np.loadtxt(text, delimiter=",", skiprows=1))
    elif shape.kind == "mixture":
        score = peer(result["model"]).score(np.load(array))
    return compared(str(shape), shape, (ours, timed), shape.goal, result["log_likelihood"], score)


def library(shape: Shape) -> Iterator[Row]:
    start, text, _ = files(shape)
    command = ["cargo", "bench", "--quiet", "--bench", "library", "--", str(start), str(text)]
    ours = json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)
    for work, call, goal in [("Viterbi", "decode", 3), ("Forward-backward", "score_samples", 5)]:
        timed, score = time_peer(call, shape)
        times = Timed(ours[work][0]), Timed(timed.seconds)
        yield compared(f"{work}: {shape}", shape, times, goal, ours[work][1], score)


def rows(only: str) -> Iterator[Row]:
    sets = {"main": MAIN, "between": BETWEEN, "random": random_shapes(), "library": MAIN[:3]}
    for name, shapes in sets.items():
        for number, shape in enumerate(shapes, 1):
            if only in ("", name, f"{name}{number}"):
                yield from library(shape) if name == "library" else [fit(shape)]
