#!/usr/bin/env python3
"""Times checks that are beyond SPIN, and then the ladder of each algorithm of the catalogue."""

import json

from measure import build_jeton, medians, print_heading, print_row, sample

ROUNDS = 3
CASES = [
    "echo --on complete:7",
    "ricart-agrawala --on complete:6",
    "lamport-mutex --on complete:3",
    "lamport-mutex --on complete:3 --requesters 1,2 --requests 2",
    "raft --on complete:3 --faults any",
    "paxos --on complete:5 --faults any --set BALLOTS=3",
]


def main() -> None:
    jeton = build_jeton()
    print_heading("`jeton check`", "States", "Time", "Memory")
    for arguments in CASES:
        run = medians([[jeton, "check", *arguments.split(), "--effort=quick", "--json"]], ROUNDS)[0]
        print_row(f"`{arguments}`", f"{json.loads(run.output)['states']:,}", f"{run.seconds:.2f} s", f"{run.megabytes:,.0f} MB")

    names = [algorithm["name"] for algorithm in json.loads(sample([jeton, "list", "--json"]).output)["algorithms"]]
    print_heading("`jeton check`", "Time")
    for seconds, name in sorted(((sample([jeton, "check", name]).seconds, name) for name in names), reverse=True):
        print_row(f"`{name}`", f"{seconds:.1f} s")


if __name__ == "__main__":
    main()
