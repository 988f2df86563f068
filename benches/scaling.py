#!/usr/bin/env python3
"""Runs every algorithm at one size and at ten times that, to see whether time follows the work.

The work of a run is its steps and its processes. Where an algorithm's messages grow with the square
of n, the larger network is the one with about ten times the messages.
"""

import json
import subprocess
import sys
import tempfile
from typing import Any

from measure import build_jeton, medians, print_heading, print_row

ROUNDS = 3
# A row is marked if a unit of work takes this many times as long on the larger network.
TOO_MUCH = 3.0

SPARSE = [("random:4000:8000", "random:40000:80000"), ("star:10000", "star:100000")]
RING = [("ring:10000", "ring:100000")]
COMPLETE = [("complete:100", "complete:316")]
CUBIC = [("complete:25", "complete:54")]
EXCEPTIONS = {
    "le-lann": [("ring:316", "ring:1000")],
    "echo-extinction": [SPARSE[0], ("star:316", "star:1000")],
    "token-ring-mutex": [("ring:1000", "ring:10000")],
    "dijkstra-ring": [("ring:100", "ring:316")],
    # With all as senders, these take n³ messages.
    "eager-broadcast": CUBIC,
    "majority-broadcast": CUBIC,
    "causal-broadcast": CUBIC,
    "skeen-broadcast": [("complete:16", "complete:50")],
    "raft-election": [("complete:12", "complete:38")],
    "dijkstra": [("ring:100", "ring:316")],
    "herman": [("ring:101", "ring:215")],
    "itai-rodeh": [("ring:100", "ring:316")],
    "stabilising-colouring": [("random:100:200", "random:1000:2000")],
    "stabilising-mis": [SPARSE[0]],
    "alpha-synchroniser": [("random:100:200", "random:1000:2000")],
    "eig": CUBIC,
}


def cases(algorithm: dict[str, Any]) -> list[tuple[str, str]]:
    """The pairs of networks, small and large, that suit an entry of `jeton list --json`."""
    assumed = algorithm["assumes"]
    usual = RING if "ring" in assumed else COMPLETE if "complete" in assumed else SPARSE
    return EXCEPTIONS.get(algorithm["name"], usual)


def work(report: str) -> int:
    """The steps and the processes of a run, from its JSON."""
    run = json.loads(report)
    return int(run["steps"] + run["network"]["nodes"])


def main() -> None:
    """With `--listings`, runs each algorithm's listing in place of its Rust."""
    jeton = build_jeton()
    catalogue = json.loads(subprocess.check_output([jeton, "list", "--json"]))["algorithms"]
    print_heading("Algorithm", "Networks", "Work, times", "Time", "Time for each unit, times")
    with tempfile.TemporaryDirectory() as folder:
        for algorithm in catalogue:
            name = subject = algorithm["name"]
            if "--listings" in sys.argv:
                subject = f"{folder}/{name}.jeton"
                subprocess.run([jeton, "show", name, "-o", subject], check=True)
            for networks in cases(algorithm):
                commands = [[jeton, "run", subject, "--on", on, "--json"] for on in networks]
                small, large = medians(commands, ROUNDS)
                growth = work(large.output) / work(small.output)
                slowdown = large.seconds / small.seconds / growth
                print_row(
                    f"`{name}`",
                    ", ".join(f"`{network}`" for network in networks),
                    f"{growth:.1f}",
                    f"{small.seconds:.3f} s, {large.seconds:.3f} s",
                    f"**{slowdown:.1f}**" if slowdown > TOO_MUCH else f"{slowdown:.1f}",
                )


if __name__ == "__main__":
    main()
