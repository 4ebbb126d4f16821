"""Kneser-Ney against KenLM on the King James Bible: training and writing ARPA, then loading and scoring.

`ngram:train`, `ngram:score` and `ngram:large` choose rows.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import WORK, Row, Timed, process, trellis

KENLM = WORK / "kenlm" / "bin"
PACKAGES = ["cmake", "zlib1g-dev"] + [f"libboost-{part}-dev" for part in ("program-options", "system", "thread", "test")]


def build_kenlm() -> None:
    if (KENLM / "lmplz").exists() and (KENLM / "query").exists():
        return
    subprocess.run(["apt-get", "install", "-y", "-qq", *PACKAGES], check=True, stdout=sys.stderr)
    steps = ["download", "--quiet", "--no-binary", "kenlm", "--no-deps", "kenlm==0.3.0", "-d", str(WORK)]
    subprocess.run([sys.executable, "-m", "pip", *steps], check=True)
    with tarfile.open(WORK / "kenlm-0.3.0.tar.gz") as source:
        source.extractall(WORK)
    for steps in (
        ["-S", "kenlm-0.3.0", "-B", "kenlm", "-DCMAKE_BUILD_TYPE=Release"],
        ["--build", "kenlm", "-j2", "--target", "lmplz", "query"],
    ):
        subprocess.run(["cmake", *steps], cwd=WORK, check=True, stdout=sys.stderr)


def bible() -> tuple[Path, Path]:
    """The text to train on, and every 20th line to test on."""
    train, test = WORK / "kjv.train", WORK / "kjv.test"
    if not test.exists():
        if not shutil.which("bible"):
            subprocess.run(["apt-get", "install", "-y", "-qq", "bible-kjv"], check=True, stdout=sys.stderr)
        verses = subprocess.check_output(["bible", "-f", "gen1:1-rev22:21"], text=True).lower().splitlines()
        lines = [" ".join(re.sub(r"([.,;:!?()])", r" \1 ", verse).split()[3:]) + "\n" for verse in verses]
        train.write_text("".join(line for number, line in enumerate(lines, 1) if number % 20))
        test.write_text("".join(lines[19::20]))
    return train, test


def tenfold(train: Path) -> Path:
    """The corpus and nine rewordings of it, in which words trade places with others about as frequent."""
    large = WORK / "kjv.tenfold"
    if not large.exists():
        text, chance = train.read_text(), random.Random(0)
        ranked = [word for word, _ in Counter(text.split()).most_common()]
        copies = [text]
        for copy in range(9):
            order = sorted(range(len(ranked)), key=lambda rank: (rank + 1) * chance.uniform(1, 2))
            new = {ranked[old]: ranked[rank] + (str(copy) if rank > 6000 else "") for rank, old in enumerate(order)}
            copies += [" ".join(new[word] for word in line.split()) + "\n" for line in text.splitlines()]
        large.write_text("".join(copies))
    return large


def query(model: Path, text: Path, repeats: int = 1) -> tuple[Timed, float]:
    timed = process([KENLM / "query", "-v", "summary", model], stdin=text, repeats=repeats)
    return timed, float(timed.output.split("Perplexity including OOVs:")[1].split()[0])


def perplexities(ours: float, peer: float) -> tuple[bool, str]:
    return abs(ours / peer - 1) < 1e-4, f"perplexity {ours:.6f} / {peer:.6f}"


def training(name: str, train: Path, test: Path, order: int, memory: str, repeats: int) -> Row:
    """KenLM's `query` judges both files."""
    ours_file, peer_file = WORK / "ours.arpa", WORK / "kenlm.arpa"
    flags = ["--tokens", "whitespace", "--order", str(order), "--format", "json"]
    ours = trellis("ngram", train, *flags, "--save", ours_file, repeats=repeats)
    lmplz = [KENLM / "lmplz", "-o", str(order), "-S", memory, "-T", WORK, "--text", train, "--arpa", peer_file]
    peer = process([str(argument) for argument in lmplz], repeats=repeats)
    agrees, evidence = perplexities(query(ours_file, test)[1], query(peer_file, test)[1])
    grams = sum(json.loads(ours.output)["counts"])
    evidence += f"; {grams:,} n-grams, {(ours.megabytes or 0) * 2**20 / grams:.0f} bytes each"
    return Row(f"N-gram: train order {order} on {name}, write ARPA", "lmplz", ours, peer, 2, agrees, evidence)


def scoring(name: str, model: Path, text: Path, order: int) -> Row:
    ours = trellis("ngram", "--model", model, "--test", text, "--format", "json", repeats=5)
    peer, wanted = query(model, text, repeats=5)
    agreement = perplexities(json.loads(ours.output)["perplexity"], wanted)
    return Row(f"N-gram: load KenLM's order {order}, score {name}", "query", ours, peer, 2, *agreement)


def rows(only: str) -> Iterator[Row]:
    build_kenlm()
    train, test = bible()
    for order in (3, 5):
        if only in ("", "train"):
            yield training("867k words", train, test, order, "100M", 5)
        if only in ("", "score"):
            model = WORK / f"kenlm-{order}.arpa"
            if not model.exists():
                process([KENLM / "lmplz", "-o", order, "-S", "100M", "--text", train, "--arpa", model], repeats=1)
            yield scoring("46k words", model, test, order)
            yield scoring("867k words", model, train, order)
        if only in ("", "large"):
            yield training("8.7M words", tenfold(train), test, order, "1G", 1)
