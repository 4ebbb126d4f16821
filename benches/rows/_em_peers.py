"""hmmlearn and scikit-learn, set up to do exactly the updates that Trellis does.

As a program, it times one call in a process of its own, so that its peak memory can be measured.
"""

import json
import logging
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

UPDATES = 30
Array = NDArray[Any]
Model = dict[str, Any]


def packed(gaussians: Model) -> Array:
    """Whole covariance matrices in the peers' shape for their structure."""
    whole = np.array(gaussians["covariances"])
    variances = np.diagonal(whole, axis1=1, axis2=2).copy()
    shapes = {"full": whole, "tied": whole[0], "diagonal": variances, "spherical": variances[:, 0]}
    return np.asarray(shapes[gaussians["covariance"]])


def structure(gaussians: Model) -> str:
    return str(gaussians["covariance"]).replace("diagonal", "diag")


def peer(model: Model) -> Any:
    """The peer's estimator, holding the parameters of a Trellis model file."""
    if model["kind"] == "gmm":
        from sklearn.mixture import GaussianMixture

        covariances = packed(model)
        return GaussianMixture(
            len(model["weights"]),
            covariance_type=structure(model),
            weights_init=model["weights"],
            means_init=model["means"],
            precisions_init=np.linalg.inv(covariances) if structure(model) in ("full", "tied") else 1 / covariances,
            max_iter=UPDATES,
            tol=0,
            reg_covar=0,
        )
    from hmmlearn import hmm

    emission = model["emission"]
    common = {"n_iter": UPDATES, "tol": -np.inf, "init_params": "", "implementation": "scaling"}
    common["n_components"] = len(model["start"])
    if emission["kind"] == "categorical":
        estimator = hmm.CategoricalHMM(**common)
        estimator.emissionprob_ = np.array(emission["probabilities"])
    elif emission["kind"] == "poisson":
        estimator = hmm.PoissonHMM(**common)
        estimator.lambdas_ = np.array(emission["rates"])[:, None]
    elif emission["kind"] == "gaussian":
        estimator = hmm.GaussianHMM(covariance_type=structure(emission), covars_prior=0, **common)
        estimator.means_, estimator.covars_ = np.array(emission["means"]), packed(emission)
    else:
        mixtures = emission["mixtures"]
        estimator = hmm.GMMHMM(n_mix=len(mixtures[0]["weights"]), covariance_type=structure(mixtures[0]), **common)
        estimator.weights_ = np.array([each["weights"] for each in mixtures])
        estimator.means_ = np.array([each["means"] for each in mixtures])
        estimator.covars_ = np.array([packed(each) for each in mixtures])
        # It would run k-means for a start that it then leaves unused.
        estimator._init = lambda data, lengths=None: None
    estimator.startprob_, estimator.transmat_ = np.array(model["start"]), np.array(model["transition"])
    return estimator


def hush() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)


def main(call: str, model_path: str, data_path: str, sequences: str) -> None:
    hush()
    model, data = json.loads(Path(model_path).read_text()), np.load(data_path)
    estimator = peer(model)
    arguments = [data] if model["kind"] == "gmm" else [data, [len(data) // int(sequences)] * int(sequences)]
    seconds = []
    for _ in range(1 if call == "fit" else 3):
        start = time.perf_counter()
        result = getattr(estimator, call)(*arguments)
        seconds.append(time.perf_counter() - start)
    score = estimator.score(*arguments) * (len(data) if model["kind"] == "gmm" else 1) if call == "fit" else result[0]
    print(json.dumps([min(seconds), score]))


if __name__ == "__main__":
    main(*sys.argv[1:])
