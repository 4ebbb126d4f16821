"""Times keys on a pseudo-terminal, in every view of every tab, on the examples and on large inputs.

A key's time runs from its write to the first byte of the next frame. Ctrl-L goes with each key, so that there is
a frame even where the key changes nothing.
"""

import fcntl
import json
import os
import pty
import random
import select
import signal
import statistics
import struct
import sys
import termios
import time
from collections.abc import Iterator
from pathlib import Path

from harness import DATA, TRELLIS, WORK

TABS = ["span", "viterbi", "forward-backward", "baum-welch", "gmm", "tag", "parse", "ngram", "lsa"]
KEYS = ["g", "n", "n", "n", "p", "G", "\x1b[D", "\x1b[A", "\x1b[F", "\x1b[H", "\t", "\t", "v"]
VIEWS = 9
ESC = "\x1b"
#: Every other key, with what closes or answers its prompt. The last few send the model to tab 2.
OTHERS = [*"+-+-u\x12mczZLxuFF  <>", *(key for first in "aeiwyso?!\r" for key in (first, ESC)), *"Qnn", ESC, *"rN\r", ESC]
SENDING = [*"uut2\rnp+-vv3npvvvvv"]


class Terminal:
    def __init__(self, arguments: list[str]) -> None:
        started = time.perf_counter()
        self.pid, self.line = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
            os.execve(TRELLIS, ["trellis", *arguments], {"LANG": "C.UTF-8", "XDG_STATE_HOME": str(WORK / "state")})
        self.recent = seen = b""
        while b"quit" not in seen:
            seen += self.read(10) or sys.exit(f"no screen from {arguments}")
        self.first_frame = time.perf_counter() - started

    def read(self, patience: float) -> bytes:
        if not select.select([self.line], [], [], patience)[0]:
            return b""
        sent = os.read(self.line, 1 << 16)
        # A read may end inside a question.
        self.recent = self.recent[-2:] + sent
        os.write(self.line, b"\x1b[?62c" * self.recent.count(b"\x1b[c"))
        return sent

    def settle(self, quiet: float, most: float) -> None:
        until = time.perf_counter() + most
        while self.read(quiet) and time.perf_counter() < until:
            pass

    def press(self, key: str) -> float:
        started = time.perf_counter()
        os.write(self.line, key.encode() + b"\x0c")
        while b"\x1b[2J" not in (self.read(10) or sys.exit(f"no answer to {key!r}")):
            pass
        seconds = time.perf_counter() - started
        self.settle(0.004, 0.1)
        return seconds

    def await_result(self) -> None:
        """Keys are cheap on a screen that has no result yet, and only a result has views to name."""
        until = time.perf_counter() + 60
        while b"view" not in self.redrawn():
            if time.perf_counter() > until:
                sys.exit("no result came")
            time.sleep(0.1)

    def redrawn(self) -> bytes:
        os.write(self.line, b"\x0c")
        return b"".join(iter(lambda: self.read(0.01), b""))

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.line)


def written(name: str, lines: Iterator[str]) -> str:
    path: Path = WORK / f"keys-{name}"
    if not path.exists():
        path.write_text("".join(line + "\n" for line in lines))
    return str(path)


def cases() -> Iterator[tuple[str, list[str]]]:
    yield from ((f"{tab}, example", [tab]) for tab in TABS)
    draw = random.Random(0)
    symbols = written("symbols.txt", (draw.choice("1123" if t // 500 % 2 else "2333") for t in range(10**6)))
    points = written("points.csv", (f"{draw.gauss(t % 5 * 2, 1):.4f},{draw.gauss(t % 3, 1):.4f}" for t in range(500_000)))

    def words() -> list[int]:
        return [int(30_000 ** draw.random()) for _ in range(draw.randint(5, 35))]

    corpus = written("corpus.txt", (" ".join(f"w{word}" for word in words()) for _ in range(30_000)))
    tagged = written("tagged.txt", (" ".join(f"w{word}/T{word % 17}" for word in words()) for _ in range(30_000)))
    rules = ["S -> NP VP", "VP -> 'saw' NP | VP PP", "NP -> 'I' | 'hills' | NP PP", "PP -> 'on' NP"]
    yield "span, 10^7 positions", ["span", "--length", "10000000"]
    yield "viterbi, 10^6 steps", ["viterbi", symbols, "--example", "ice-cream"]
    yield "forward-backward, 10^6 steps", ["forward-backward", symbols, "--example", "ice-cream"]
    yield "baum-welch, 10^6 steps, fitting", ["baum-welch", symbols, "--states", "4", "--tolerance", "0"]
    yield "gmm, 500,000 points, fitting", ["gmm", points, "--components", "5", "--tolerance", "0"]
    states = range(1024)
    emission = {"symbols": ["1", "2", "3"], "probabilities": [[0.5, 0.25, 0.25] for _ in states]}
    even = [1 / 1024 for _ in states]
    model = written("1024.json", iter([json.dumps({"start": even, "transition": [even] * 1024, "emission": emission})]))
    seen = ["--model", model, "--observations", "1 2 3 " * 20]
    yield from ((f"{tab}, 1,024 states", [tab, *seen]) for tab in TABS[1:4])
    wide = written("wide.csv", (",".join(f"{draw.gauss(t % 2, 1):.3f}" for _ in range(2_000)) for t in range(400)))
    yield "gmm, 2,000 columns", ["gmm", wide, "--components", "2", "--covariance", "diagonal"]
    full = written("full.csv", (",".join(f"{draw.gauss(t % 4, 1):.3f}" for _ in range(200)) for t in range(3_000)))
    yield "baum-welch, 200 columns", ["baum-welch", full, "--states", "4", "--init", "kmeans"]
    yield "gmm, 200 columns", ["gmm", full, "--components", "4", "--init", "kmeans"]
    yield "tag, EWT", ["tag", str(DATA / "ewt" / "train.conllu.gz")]
    yield "tag, 600,000 tokens", ["tag", tagged]
    sentence = "I saw hills" + " on hills" * 40
    yield "parse, 83 words", ["parse", written("grammar.cfg", iter(rules)), "--sentence", sentence]
    yield "parse, 32,000 rules", ["parse", str(DATA / "gum" / "train.ptb"), "--sentence", "We saw the old hill ."]
    yield "ngram, 600,000 tokens", ["ngram", corpus]
    yield "lsa, 30,000 documents", ["lsa", corpus]


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    print("| Input | First frame, ms | Keys | Median, ms | Slowest, ms |\n" + "|---" * 5 + "|")
    for name, arguments in cases():
        if not all(word in name for word in sys.argv[1:]):
            continue
        terminal = Terminal(arguments)
        terminal.await_result()
        presses = [(key, view) for view in range(VIEWS) for key in KEYS] + [(key, VIEWS) for key in OTHERS + SENDING]
        timed = [(1000 * terminal.press(key), key, view) for key, view in presses]
        terminal.close()
        median, slowest = statistics.median(ms for ms, *_ in timed), sorted(timed, reverse=True)[:3]
        worst = "; ".join(f"{ms:.1f} ({key!r} after {view} v)" for ms, key, view in slowest)
        print(f"| {name} | {1000 * terminal.first_frame:.0f} | {len(timed)} | {median:.1f} | {worst} |", flush=True)


if __name__ == "__main__":
    main()
