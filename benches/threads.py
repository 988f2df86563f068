#!/usr/bin/env python3
"""Times checks on two threads, beside the same on one. It takes about four minutes."""

import json

from measure import build_jeton, medians, print_heading, print_row

ROUNDS = 3
CASES = [
    "ricart-agrawala --on complete:6",
    "paxos --on complete:3 --faults any --set BALLOTS=4",
    "carvalho-roucairol --on complete:4 --requests unbounded",
]


def main() -> None:
    jeton = build_jeton()
    print_heading("`jeton check`", "States", "One thread", "Two threads", "Times faster")
    for case in CASES:
        command = [jeton, "check", *case.split(), "--effort=quick", "--json"]
        one, two = medians([[*command, f"--threads={count}"] for count in (1, 2)], ROUNDS)
        states = json.loads(one.output)["states"]
        assert states == json.loads(two.output)["states"], "the result depends on the threads"
        times = [f"{run.seconds:.2f} s" for run in (one, two)]
        print_row(f"`{case}`", f"{states:,}", *times, f"{one.seconds / two.seconds:.2f}")


if __name__ == "__main__":
    main()
