#!/usr/bin/env python3
"""Judges generated histories of registers, beside the `porcupine-rs` crate. It takes about two minutes."""

import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from measure import PEERS, ROOT, Sample, build_jeton, print_heading, print_row, sample

# Each side is stopped after this long.
SECONDS = 5
VALUES = 5
# Clients, operations, keys, and the share of the calls that get no answer.
CASES = [
    (5, 1_000, 1, 0.01),
    (5, 100_000, 1, 0.0),
    (5, 100_000, 1, 0.001),
    (10, 10_000, 1, 0.001),
    (20, 10_000, 1, 0.001),
    (50, 100_000, 1_000, 0.01),
    (50, 100_000, 10, 0.001),
    (50, 100_000, 1, 0.001),
]

Event = dict[str, Any]


def recorded(clients: int, operations: int, keys: int, unanswered: float) -> list[Event]:
    """A linearizable history. At each turn one client invokes an operation, has it take effect, or gets its answer."""
    draw = random.Random(1)
    registers: dict[int, int] = {}
    events: list[Event] = []
    processes = list(range(clients))
    calls: dict[int, Event] = {}
    while operations or calls:
        client = draw.randrange(clients)
        call = calls.get(client)
        if call is None and operations:
            operations -= 1
            f = draw.choice(["read", "write", "cas"])
            old, new = draw.randrange(VALUES), draw.randrange(VALUES)
            value = {"read": None, "write": new, "cas": [old, new]}[f]
            call = {"process": processes[client], "type": "invoke", "f": f, "key": draw.randrange(keys), "value": value}
            calls[client] = call
            events.append(dict(call))
        elif call and call["type"] == "invoke":
            take_effect(call, registers)
        elif call:
            if draw.random() < unanswered:
                call["type"] = "info"
                processes[client] += clients
            events.append(calls.pop(client))
    return events


def take_effect(call: Event, registers: dict[int, int]) -> None:
    key, call["type"] = call["key"], "ok"
    if call["f"] == "read":
        call["value"] = registers.get(key)
    elif call["f"] == "write":
        registers[key] = call["value"]
    elif registers.get(key) == call["value"][0]:
        registers[key] = call["value"][1]
    else:
        call["type"] = "fail"


def spoilt(events: list[Event]) -> list[Event]:
    """The same history, but that a read near its end finds the register empty, long after it was written."""
    reads = [at for at, event in enumerate(events) if (event["type"], event["f"]) == ("ok", "read")]
    stale = reads[len(reads) * 9 // 10]
    return [{**event, "value": None} if at == stale else event for at, event in enumerate(events)]


def build_porcupine() -> str:
    target = ROOT / "target" / "porcupine"
    build = ["cargo", "build", "--release", "--locked", "--target-dir", str(target)]
    subprocess.run(build, cwd=PEERS / "porcupine", check=True)
    return str(target / "release" / "peer-porcupine")


def judged(command: list[str], due: str) -> tuple[Sample, bool]:
    """The run, and whether it has reached a verdict."""
    run = sample(command, codes=(0, 1, 3))
    verdict = json.loads(run.output)["verdict"]
    assert verdict in (due, "incomplete"), f"{command[0]} says {verdict}"
    return run, verdict == due


def main() -> None:
    jeton, porcupine = build_jeton(), build_porcupine()
    print_heading("Clients", "Operations", "Keys", "Unanswered", "Verdict", "Jeton", "Porcupine", "Times faster")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "history.json"
        for case in CASES:
            events = recorded(*case)
            for due, history in [("holds", events), ("violated", spoilt(events))]:
                path.write_text("".join(json.dumps(event) + "\n" for event in history))
                judge = [jeton, "judge", str(path), "--object=cas-register", f"--max-time={SECONDS}", "--json"]
                ours, is_ours_over = judged(judge, due)
                peer, is_peer_over = judged([porcupine, str(path), str(SECONDS)], due)
                ratio = f"{'' if is_peer_over else 'Over '}{peer.seconds / ours.seconds:,.1f}"
                print_row(
                    *(f"{count:,}" for count in case[:3]),
                    f"{case[3]:.1%}",
                    due,
                    f"{ours.seconds:.3f} s" if is_ours_over else "Unfinished",
                    f"{peer.seconds:.3f} s" if is_peer_over else "Unfinished",
                    ratio if is_ours_over else "",
                )


if __name__ == "__main__":
    main()
