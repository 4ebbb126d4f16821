"""Writes the example data of the Baum-Welch and GMM tabs. Needs NumPy, scikit-learn and statsmodels."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_iris
from statsmodels.datasets import nile

HERE = Path(__file__).parent


def write(name: str, header: str, rows: list[str]) -> None:
    (HERE / name).write_text("\n".join([header, *rows, ""]))


def write_model(name: str, model: dict[str, Any]) -> None:
    (HERE / name).write_text(json.dumps({"format": 1, **model}) + "\n")


def mixture(name: str, rows: int, columns: list[str], **model: list[Any]) -> None:
    random = np.random.default_rng(1)
    drawn = random.choice(len(model["weights"]), rows, p=model["weights"])
    points = [random.multivariate_normal(model["means"][k], model["covariances"][k]) for k in drawn]
    write(f"{name}.csv", ",".join(columns), [",".join(f"{x:.2f}" for x in point) for point in points])
    write_model(f"{name}.json", {"kind": "gmm", "columns": columns, **model})


def calls() -> None:
    random = np.random.default_rng(4)
    transition, rates = [[0.92, 0.06, 0.02], [0.06, 0.88, 0.06], [0.04, 0.1, 0.86]], [4, 12, 25]
    state, rows = 0, []
    for hour in range(1, 121):
        rows.append(f"{hour},{random.poisson(rates[state])}")
        state = int(random.choice(3, p=transition[state]))
    write("calls.csv", "hour,calls", rows)


def public() -> None:
    flows = nile.load_pandas().data
    write("nile.csv", "year,volume", [f"{year:.0f},{volume:.0f}" for year, volume in flows.to_numpy()])
    iris = load_iris()
    names = iris.target_names[iris.target]
    rows = [",".join([*map(str, row), name]) for row, name in zip(iris.data, names, strict=True)]
    write("iris.csv", "petal_length,petal_width,sepal_length,sepal_width,species", [reorder(r) for r in rows])


def reorder(row: str) -> str:
    """Petals first, since they tell the species apart."""
    cells = row.split(",")
    return ",".join(cells[2:4] + cells[:2] + cells[4:])


mixture(
    "clouds",
    400,
    ["x", "y"],
    weights=[0.3, 0.4, 0.3],
    means=[[2, 6], [6, 4], [10, 7]],
    covariances=[[[0.6, 0.5], [0.5, 1.4]], [[2.0, -0.7], [-0.7, 0.6]], [[0.9, 0.1], [0.1, 0.5]]],
)
mixture("humps", 600, ["x"], weights=[0.65, 0.35], means=[[10], [15]], covariances=[[[4]], [[1]]])
calls()
public()
