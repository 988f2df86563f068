#!/usr/bin/env python3
"""Checks in rounds, with coins and with liars, beside the same check with no shortcut. It takes about six minutes."""

import json
import subprocess
import time

from measure import build_jeton, medians, print_heading, print_row

ROUNDS = 3
# The plain search is stopped after this long.
PLAIN_SECONDS = 30
CASES = [
    "bracha --on complete:4 --liars 1",
    "bracha --on complete:7 --liars 2",
    "bracha --on complete:10 --liars 3",
    "phase-king --on complete:9 --liars 2",
    "floodset --on complete:6 --crashes 3 --set F=3",
    "tendermint --on complete:4 --liars 1",
]


def beside_plain(command: list[str], seconds: float) -> list[str]:
    """What the plain search reaches, and how many times as long as `seconds` it takes."""
    started = time.perf_counter()
    plain = [*command, "--no-reduction", f"--max-time={PLAIN_SECONDS}"]
    report = json.loads(subprocess.run(plain, capture_output=True, check=False).stdout)
    taken, is_complete = time.perf_counter() - started, report["verdict"] == "holds"
    reached = f"{'' if is_complete else 'Unfinished at '}{report['states']:,} states in {taken:.1f} s"
    return [reached, f"{'' if is_complete else 'Over '}{taken / seconds:,.0f}"]


def main() -> None:
    jeton = build_jeton()
    print_heading("`jeton check`", "States", "Time", "With `--no-reduction`", "Times faster")
    for case in CASES:
        command = [jeton, "check", *case.split(), "--effort=quick", "--json"]
        ours = medians([command], ROUNDS)[0]
        states = json.loads(ours.output)["states"]
        print_row(f"`{case}`", f"{states:,}", f"{ours.seconds:.2f} s", *beside_plain(command, ours.seconds))

    print_heading("Command", "Time", "Memory")
    for case in ["check herman --on ring:11 --costs --effort quick", "run luby --on grid:1000x1000"]:
        ours = medians([[jeton, *case.split()]], ROUNDS)[0]
        print_row(f"`{case}`", f"{ours.seconds:.2f} s", f"{ours.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
