"""Training and testing a tagger, as a whole process, against NLTK's TnT."""

import gzip
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import DATA, ROOT, Row, process, trellis

Sentence = list[tuple[str, str]]

CASES = {
    "upos": ("EWT, UPOS", "ewt/train.conllu.gz", "ewt/test.conllu.gz"),
    "xpos": ("EWT, XPOS", "ewt/train.conllu.gz", "ewt/test.conllu.gz"),
    "gum": ("GUM, Penn tags", "gum/train.ptb", "gum/test.ptb"),
}


def sentences(path: Path, case: str) -> list[Sentence]:
    if case == "gum":
        leaf = re.compile(r"\(([^() ]+) ([^() ]+)\)")
        return [[(word, tag) for tag, word in leaf.findall(tree)] for tree in path.read_text().splitlines() if tree]
    column = 4 if case == "xpos" else 3
    blocks = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
    tables = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[(row[1], row[column]) for row in table if row[0].isdigit()] for table in tables]


def tnt(train: Path, test: Path, case: str) -> None:
    from nltk.tag.tnt import TnT

    tagger, gold = TnT(), sentences(test, case)
    tagger.train(sentences(train, case))
    print(json.dumps({"tokens": sum(map(len, gold)), "accuracy": tagger.accuracy(gold)}))


def rows(only: str) -> Iterator[Row]:
    for case, (name, train, test) in CASES.items():
        if only in case:
            column = ["--column", "xpos"] if case == "xpos" else []
            ours = trellis("tag", DATA / train, "--test", DATA / test, *column, "--format", "json", repeats=5)
            python = ["env", f"PYTHONPATH={ROOT / 'benches'}", sys.executable, "-m", "rows.tag"]
            peer = process([*python, DATA / train, DATA / test, case], repeats=2)
            found, theirs = json.loads(ours.output), json.loads(peer.output)
            agrees = found["tokens"] == theirs["tokens"] and found["accuracy"] > theirs["accuracy"]
            evidence = f"accuracy {found['accuracy']:.2%} against {theirs['accuracy']:.2%}"
            yield Row(f"tag: train and test on {name}", "NLTK TnT", ours, peer, 10, agrees, evidence)


if __name__ == "__main__":
    tnt(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
