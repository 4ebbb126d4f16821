"""LSA against scikit-learn: speed on 31,102 verses and on ten times as many, and retrieval on MED."""

import json
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import DATA, WORK, Row, Timed, call, trellis
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

RANK = 100


def verses() -> Path:
    """Letters and spaces only, so that both programs find the same words."""
    path = WORK / "lsa-verses.txt"
    if not path.exists():
        text = subprocess.run(["bible", "-f", "gen1:1-rev22:21"], capture_output=True, text=True, check=True).stdout
        path.write_text("".join(" ".join(re.findall("[A-Za-z]+", line)[1:]) + "\n" for line in text.splitlines()))
    return path


def tenfold() -> Path:
    """Ten mixes of halves of nearby verses. Each spells the rare words its own way, so the vocabulary grows too."""
    path = WORK / "lsa-tenfold.txt"
    if not path.exists():
        lines = [line.lower().split() for line in verses().read_text().splitlines()]
        counts, chance = Counter(word for line in lines for word in line), random.Random(0)
        mixed = []
        for mark in "abcdefghij":
            for index, line in enumerate(lines):
                other = lines[(index + chance.randrange(200)) % len(lines)]
                words = line[: len(line) // 2] + other[len(other) // 2 :]
                mixed.append(" ".join(word if counts[word] > 3 else f"{word}q{mark}" for word in words) + "\n")
        path.write_text("".join(mixed))
    return path


def speed(path: Path, repeats: int) -> Iterator[Row]:
    """The peer's time leaves out starting Python and importing."""
    vectoriser = TfidfVectorizer(token_pattern=r"\w+")
    counting, matrix = call(lambda: vectoriser.fit_transform(path.read_text().splitlines()), repeats)

    def solve(algorithm: str) -> tuple[float, Any]:
        solver = TruncatedSVD(RANK, algorithm=algorithm, random_state=0)
        return call(lambda: solver.fit_transform(matrix), repeats)[0].seconds, solver.singular_values_

    solved = {algorithm: solve(algorithm) for algorithm in ("arpack", "randomized")}
    faster = min(solved, key=lambda algorithm: solved[algorithm][0])
    ours = trellis("lsa", path, "--rank", RANK, "--weighting", "tf-idf", "--format", "json", repeats=repeats + 1)
    values = json.loads(ours.output)["singular_values"]
    error, rough = (np.abs(found / solved["arpack"][1] - 1).max() for found in (values, solved["randomized"][1]))
    yield Row(
        f"LSA of {matrix.shape[0]:,} documents, {matrix.shape[1]:,} terms, rank {RANK}",
        f"scikit-learn ({faster})",
        ours,
        Timed(counting.seconds + solved[faster][0]),
        2,
        bool(error < 1e-4),
        f"singular values within {error:.0e} of ARPACK's; the randomized solver's within {rough:.0e}",
    )


def mean_average_precision(rankings: list[list[int]]) -> float:
    judged = {tuple(map(int, line.split()[:2])) for line in (DATA / "med" / "qrels.tsv").read_text().splitlines()}
    precisions = []
    for query, ranking in enumerate(rankings, 1):
        places = [place for place, document in enumerate(ranking, 1) if (query, document) in judged]
        relevant = sum(asked == query for asked, _ in judged)
        precisions.append(sum(found / place for found, place in enumerate(places, 1)) / relevant)
    return float(np.mean(precisions))


def retrieval() -> Iterator[Row]:
    documents, queries = DATA / "med" / "docs.txt", DATA / "med" / "queries.txt"

    def search() -> list[list[int]]:
        vectoriser, solver = TfidfVectorizer(), TruncatedSVD(RANK, algorithm="arpack", random_state=0)
        space = normalize(solver.fit_transform(vectoriser.fit_transform(documents.read_text().splitlines())))
        scores = solver.transform(vectoriser.transform(queries.read_text().splitlines())) @ space.T
        return [[int(index) + 1 for index in np.argsort(-row)] for row in scores]

    peer, rankings = call(search, 3)
    ours = trellis("lsa", documents, "--queries", queries, "--top", 0, "--format", "json")
    found = [[hit["document"] for hit in query["results"]] for query in json.loads(ours.output)["queries"]]
    precision, theirs = mean_average_precision(found), mean_average_precision(rankings)
    evidence = f"mean average precision {precision:.3f} against {theirs:.3f}, each with its default weights"
    yield Row("LSA search of MED, 30 queries", "scikit-learn (arpack)", ours, peer, 2, precision >= 0.68, evidence)


def rows(only: str) -> Iterator[Row]:
    if only in ("", "med"):
        yield from retrieval()
    if only in ("", "verses"):
        yield from speed(verses(), 3)
    if only in ("", "tenfold"):
        yield from speed(tenfold(), 1)
