"""The span table against scipy.signal.lfilter, and extraction against a plain Python loop."""

import json
import math
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import WORK, Row, Timed, call, trellis
from scipy.signal import lfilter
from scipy.stats import poisson


def filtered(skip: int, mean: float, length: int) -> dict[str, Any]:
    """E(n) and U(n) as two recursive filters, cut where the Poisson tail is below 1e-15."""
    width = skip + int(poisson.isf(1e-15, mean))
    k = np.arange(width)
    box = np.full(skip, 1 / skip)
    comb, ended, first_skip = np.zeros((3, length))
    comb[:width] = np.convolve(poisson.pmf(k, mean), box)[:width]
    ended[1 : width + 1] = np.convolve(poisson.sf(k, mean), box)[:width]
    first_skip[:skip] = np.arange(skip, 0, -1) / skip
    feedback = np.concatenate([[1.0], -comb[:width]])
    hit, miss = lfilter([1.0], feedback, ended), lfilter([1.0], feedback, first_skip)
    return {"comb": comb, "ended": ended, "hit": hit, "miss": miss}


def summary(skip: int, mean: float, length: int) -> Timed:
    return trellis("span", "--skip", skip, "--lambda", mean, "--length", length, "--summary", "--format", "json")


def table_row(skip: int, mean: float, length: int, repeats: int) -> Row:
    ours = summary(skip, mean, length)
    peer, table = call(lambda: filtered(skip, mean, length), repeats)
    gap = abs(json.loads(ours.output)["last_hit"] - table["hit"][-1])
    work = f"Span table, s = {skip}, λ = {mean}, n = {length:,}"
    return Row(work, "lfilter", ours, peer, 2, gap < 1e-9, f"E(n) differs by {gap:.0e}")


def printed_row(length: int) -> Row:
    def print_table() -> dict[str, Any]:
        table = filtered(8, 3, length)
        (WORK / "table.json").write_text(json.dumps({key: row.tolist() for key, row in table.items()}))
        return table

    ours = trellis("span", "--skip", 8, "--lambda", 3, "--length", length, "--format", "json")
    peer, table = call(print_table)
    printed = json.loads(ours.output)
    gap = max(np.abs(row - printed[key]).max() for key, row in table.items())
    work = f"Span table, s = 8, λ = 3, n = {length:,}, printed as JSON"
    return Row(work, "lfilter and json", ours, peer, 2, gap < 1e-9, f"every entry within {gap:.0e}")


def linear_row() -> Row:
    """At these values the curve has not settled, so every position is computed."""
    short, long = summary(1, 2000, 100_000), summary(1, 2000, 1_000_000)
    tenfold = Timed(10 * short.seconds)
    gap = abs(json.loads(long.output)["last_hit"] - 2000 / 2001)
    work = "Span table, s = 1, λ = 2000, n = 1,000,000"
    return Row(work, "10 times n = 100,000:", long, tenfold, 0.8, gap > 1e-9, f"still {gap:.0e} from the limit")


def python_extract(corpus: Path, output: Path, skip: int, mean: float) -> float:
    """The loop that one would write, with Knuth's Poisson draw. Returns its coverage."""
    taken = total = 0
    threshold = math.exp(-mean)
    with corpus.open() as lines, output.open("w") as out:
        for line in lines:
            tokens, spans = line.split(), []
            start = random.randint(1, skip)
            while start < len(tokens):
                size, product = 0, random.random()
                while product > threshold:
                    size, product = size + 1, product * random.random()
                end = min(start + size, len(tokens))
                if size:
                    spans.append([start, end])
                taken += end - start
                start = end + random.randint(1, skip)
            total += len(tokens)
            out.write(json.dumps({"tokens": tokens, "spans": spans}) + "\n")
    return taken / total


def extraction_row(copies: int) -> Row:
    corpus = WORK / "span-corpus.txt"
    verses = subprocess.run(["bible", "-f", "gen1:1-rev22:21"], capture_output=True, text=True, check=True).stdout
    corpus.write_text("".join(verse.partition(" ")[2] + "\n" for verse in verses.splitlines()) * copies)
    ours = trellis("span", "--extract", corpus, "--skip", 8, "--lambda", 3, "--format", "jsonl")
    random.seed(0)
    peer, coverage = call(lambda: python_extract(corpus, WORK / "spans.jsonl", 8, 3), 2)
    counts = [
        (sum(end - start for start, end in record["spans"]), len(record["tokens"]))
        for record in map(json.loads, ours.output.splitlines())
    ]
    own = sum(taken for taken, _ in counts) / sum(total for _, total in counts)
    work = f"Extract {len(counts):,} lines as JSON Lines"
    return Row(work, "Python", ours, peer, 20, abs(own - coverage) < 0.003, f"coverage {own:.4f} and {coverage:.4f}")


def rows(only: str) -> Iterator[Row]:
    if only in ("", "table"):
        yield table_row(8, 3, 1_000_000, repeats=5)
        yield table_row(1, 2000, 200_000, repeats=2)
        yield printed_row(1_000_000)
        yield linear_row()
    if only in ("", "extract"):
        yield extraction_row(1)
        yield extraction_row(10)
