"""What every benchmark row uses: timing a whole process, timing a peer's call, and the row itself."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
TRELLIS = ROOT / "target" / "release" / "trellis"
DATA = Path(os.environ.get("TRELLIS_DATA", ROOT.parent / "shared" / "data"))
#: Peers and generated inputs stay here between runs.
WORK = Path(os.environ.get("TRELLIS_BENCH_WORK", ROOT / "target" / "bench"))

Argument = str | int | float | Path
T = TypeVar("T")


@dataclass
class Timed:
    seconds: float
    #: Peak resident memory, where it was measured.
    megabytes: float | None = None
    output: str = ""


@dataclass
class Row:
    work: str
    peer_name: str
    ours: Timed
    peer: Timed
    #: The least ratio of the peer's time to ours that is wanted.
    goal: float
    #: Whether both gave the same answer, and the figures that say so.
    agrees: bool
    evidence: str


def process(command: Sequence[Argument], stdin: Path | None = None, repeats: int = 3) -> Timed:
    """The fastest of several runs of a whole process."""
    output, peak = WORK / "output.txt", WORK / "peak.txt"
    # A child forked from here would count this process's memory as its own.
    measured = ["/usr/bin/time", "-f", "%M", "-o", str(peak), *map(str, command)]
    seconds = []
    for _ in range(repeats):
        with open(stdin or os.devnull, "rb") as source, output.open("wb") as sink:
            start = time.perf_counter()
            ran = subprocess.run(measured, stdin=source, stdout=sink, stderr=subprocess.PIPE, check=False)
            seconds.append(time.perf_counter() - start)
        if ran.returncode:
            sys.exit(f"{command} failed:\n{ran.stderr.decode()}")
    return Timed(min(seconds), int(peak.read_text()) / 1024, output.read_text())


def trellis(*arguments: Argument, repeats: int = 3) -> Timed:
    return process([TRELLIS, *arguments], repeats=repeats)


def call(work: Callable[[], T], repeats: int = 1) -> tuple[Timed, T]:
    """The fastest of several calls in this process, and what the last one returned."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return Timed(min(seconds)), result
