"""Prints Trellis's time against its peers'. Each module in `rows` yields the rows of one group.

Arguments choose groups. GROUP:WORD passes a word on, to choose rows within a group.
"""

import importlib
import sys

from harness import ROOT, WORK, Row, Timed


def memory(timed: Timed) -> str:
    return "-" if timed.megabytes is None else f"{timed.megabytes:.0f}"


def line(row: Row) -> str:
    ratio = row.peer.seconds / row.ours.seconds
    cells = [
        row.work,
        f"{row.ours.seconds:.3f}",
        f"{row.peer_name} {row.peer.seconds:.3f}",
        f"{ratio:.1f}x",
        f"{row.goal:g}x" + ("" if ratio >= row.goal else ", missed"),
        f"{memory(row.ours)} / {memory(row.peer)}",
        row.evidence + ("" if row.agrees else ", DISAGREES"),
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    groups = sys.argv[1:] or sorted(path.stem for path in (ROOT / "benches" / "rows").glob("[!_]*.py"))
    print("| Work | Trellis, s | Peer, s | Ratio | Goal | Peak MB, ours / peer | Agreement |\n" + "|---" * 7 + "|")
    agreed = True
    for group in groups:
        name, _, only = group.partition(":")
        for row in importlib.import_module(f"rows.{name}").rows(only):
            print(line(row), flush=True)
            agreed &= row.agrees
    sys.exit(0 if agreed else "A result disagrees with its peer's.")


if __name__ == "__main__":
    main()
