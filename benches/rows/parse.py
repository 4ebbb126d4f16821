"""Best parses of GUM's test sentences against disco-dop and NLTK, all with one grammar that Trellis saved."""

import json
import math
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import nltk
from harness import DATA, WORK, Row, Timed, call, process, trellis

LEAF = re.compile(r"(?<= )[^\s()]+(?=\))")
DISCODOP = WORK / "discodop"
#: Runs on the Python 3.6 that disco-dop needs, and times its parsing alone.
DISCODOP_SCRIPT = """
import json, sys, time
from discodop import containers, kbest, pcfg
rules, sentences = json.load(sys.stdin)
grammar = containers.Grammar(
    [(((left, "Epsilon"), (right,)) if isinstance(right, str) else ((left, *right), (tuple(range(len(right))),)), p)
     for left, right, p in rules], start="ROOT")
seconds, scores = 0.0, []
for words in sentences:
    start = time.perf_counter()
    chart, _ = pcfg.parse(words, grammar)
    seconds += time.perf_counter() - start
    scores.append(-kbest.lazykbest(chart, 1)[0][0][1] if chart else None)
print(json.dumps([seconds, scores]))
"""

#: A left side, a word or a list of phrases, and a probability.
Rule = tuple[str, str | list[str], float]


def install_discodop() -> None:
    if (DISCODOP / "bin" / "discodop").exists():
        return
    conda = shutil.which("micromamba") or shutil.which("conda") or sys.exit("disco-dop needs micromamba or conda.")
    packages = ["python=3.6", "pip", "numpy", "cython=0.29"]
    subprocess.run([conda, "create", "-y", "-q", "-p", DISCODOP, "-c", "conda-forge", *packages], check=True)
    for package in ["roaringbitmap<0.7.3", "disco-dop==0.5.2"]:
        subprocess.run([DISCODOP / "bin" / "pip", "install", "--quiet", package], check=True)


def learnt(name: str) -> tuple[Path, list[Rule]]:
    """`default` is what Trellis learns unasked. `small` has no splits, and one word for all those seen once."""
    treebank, flags, saved = DATA / "gum" / "train.ptb", [], WORK / f"gum-{name}.pcfg"
    if name == "small":
        text = treebank.read_text()
        counts = Counter(LEAF.findall(text))
        treebank, flags = WORK / "gum-small.ptb", ["--splits", "none", "--unknown", "none", "--markov", "2"]
        treebank.write_text(LEAF.sub(lambda word: word[0] if counts[word[0]] > 1 else "<unk>", text))
    trellis("parse", treebank, *flags, "--save", saved, repeats=1)
    rules: list[Rule] = []
    names = {"ROOT": "ROOT"}
    for line in saved.read_text().splitlines():
        if not line.startswith("%"):
            left, _, *right, probability = line.split()
            is_word = right[0][0] in "'\""
            phrases = [names.setdefault(phrase, f"N{len(names)}") for phrase in [left, *([] if is_word else right)]]
            word = re.sub(r"\\(.)", r"\1", right[0][1:-1])
            rules.append((phrases[0], word if is_word else phrases[1:], float(probability[1:-1])))
    return saved, rules


def test_sentences(rules: list[Rule], shortest: int, longest: int) -> list[list[str]]:
    known = {right for _, right, _ in rules if isinstance(right, str)}
    sentences = map(LEAF.findall, (DATA / "gum" / "test.ptb").read_text().splitlines())
    chosen = [words for words in sentences if shortest <= len(words) <= longest]
    return [[word if word in known else "<unk>" for word in words] for words in chosen]


def compared(
    grammar: Path, rules: int, sentences: list[list[str]], name: str, peer: Timed, scores: list[float | None]
) -> Row:
    file = WORK / "sentences.txt"
    file.write_text("".join(" ".join(words) + "\n" for words in sentences))
    ours = trellis("parse", grammar, "--sentences", file, "--trees-only", "--threads", 1, "--format", "json")
    trees = [sentence["trees"] for sentence in json.loads(ours.output)["sentences"]]
    gap = max(
        abs(best[0]["log_probability"] - score) if best and score else math.inf if best or score else 0.0
        for best, score in zip(trees, scores, strict=True)
    )
    longest = max(map(len, sentences))
    work = f"Best parse, {rules:,} rules, {len(sentences)} × up to {longest} words, 1 thread"
    return Row(work, name, ours, peer, 2, gap < 1e-9, f"best scores differ by {gap:.0e}")


def discodop_row(name: str) -> Row:
    install_discodop()
    grammar, rules = learnt(name)
    sentences, given = test_sentences(rules, 1, 40), WORK / "discodop.json"
    given.write_text(json.dumps([rules, sentences]))
    peer = process([DISCODOP / "bin" / "python", "-c", DISCODOP_SCRIPT], stdin=given, repeats=1)
    peer.seconds, scores = json.loads(peer.output)
    return compared(grammar, len(rules), sentences, "disco-dop", peer, scores)


def nltk_row() -> Row:
    grammar, rules = learnt("small")
    sentences = test_sentences(rules, 15, 15)[:1]
    productions = [
        nltk.ProbabilisticProduction(
            nltk.Nonterminal(left), [right] if isinstance(right, str) else [*map(nltk.Nonterminal, right)], prob=p
        )
        for left, right, p in rules
    ]
    parser = nltk.ViterbiParser(nltk.PCFG(nltk.Nonterminal("ROOT"), productions), max_time=None)
    peer, tree = call(lambda: next(parser.parse(sentences[0])))
    return compared(grammar, len(rules), sentences, "NLTK", peer, [math.log(tree.prob())])


def rows(only: str) -> Iterator[Row]:
    for name in ["small", "default"]:
        if only in ("", name):
            yield discodop_row(name)
    if only in ("", "nltk"):
        yield nltk_row()
