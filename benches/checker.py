#!/usr/bin/env python3
"""Times the checker's whole process beside SPIN's search alone. It takes about five minutes."""

import json
import shutil
import sys
from typing import Any

from measure import PEERS, Sample, build_jeton, medians, print_heading, print_row, sample

ROUNDS = 3


def spin(*case: str) -> dict[str, Any]:
    """SPIN's figures for a model, its processes and its requests."""
    return json.loads(sample(["env", "LIMIT=600", "bash", str(PEERS / "spin" / "run"), *case]).output)


def main() -> None:
    if not all(map(shutil.which, ["spin", "gcc", "time"])):
        sys.exit("This needs SPIN, gcc and GNU time. On Debian: sudo apt-get install spin gcc time")
    jeton = build_jeton()

    def check(arguments: str, rounds: int = ROUNDS) -> Sample:
        return medians([[jeton, "check", *arguments.split(), "--json"]], rounds)[0]

    def compare(arguments: str, peer: str, seconds: float, megabytes: float, rounds: int = ROUNDS) -> int:
        ours = check(arguments, rounds)
        states = json.loads(ours.output)["states"]
        print_row(
            f"`{arguments}`",
            f"{states:,}",
            f"{ours.seconds:.3f} s, {ours.megabytes:.0f} MB",
            f"{peer}: {seconds:.1f} s, {megabytes:,.0f} MB",
            f"{seconds / ours.seconds:,.1f}",
        )
        return states

    def figures(run: dict[str, Any], time: str = "search_seconds") -> tuple[float, float]:
        return run[time], run["peak_mb"] * 1.048576

    print_heading("`jeton check`", "States", "Jeton", "SPIN", "Times faster")
    echo = spin("echo", "5")
    states = compare("echo --on complete:5 --no-reduction --threads 2", "the same", *figures(echo))
    assert states == echo["states"], "plain search and SPIN disagree on the states"
    compare("echo --on complete:5", "the same", *figures(echo))
    compare("echo --on complete:7", "`complete:5`", *figures(echo))
    mutex = spin("ricart-agrawala", "4", "2")
    compare("ricart-agrawala --on complete:4 --requests 2", "the same", *figures(mutex))
    compare("ricart-agrawala --on complete:6", "the row above", *figures(mutex), rounds=1)
    ring = spin("chang-roberts", "64")
    compare("chang-roberts --on ring:64 --ids descending", "the same, compiling too", *figures(ring, "total_seconds"))

    print_heading("`jeton check lamport-mutex`", "States", "Time", "Memory")
    for arguments in [
        "--on complete:2 --requests 4",
        "--on complete:3",
        "--on complete:3 --requesters 1,2 --requests 2",
        "--on complete:4 --requesters 1,2",
    ]:
        ours = check(f"lamport-mutex {arguments} --max-time 60", rounds=1)
        states = json.loads(ours.output)["states"]
        print_row(f"`{arguments}`", f"{states:,}", f"{ours.seconds:.1f} s", f"{ours.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
