#!/usr/bin/env python3
"""Times the simulator beside a binary-heap loop written for echo on a grid alone."""

import json
import subprocess
import tempfile

from measure import PEERS, build_jeton, medians, print_heading, print_row

ROUNDS = 11
DELAY = ["--delay", "uniform:1..1024"]


def main() -> None:
    jeton = build_jeton()
    with tempfile.TemporaryDirectory() as folder:
        loop = f"{folder}/heap_loop"
        flags = ["--edition", "2021", "-O", "-C", "panic=abort"]
        subprocess.run(["rustc", *flags, PEERS / "heap_loop.rs", "-o", loop], check=True)

        print_heading("Run", "Messages", "Time", "A message", "Memory", "Heap loop", "Ratio")
        for algorithm, network, side in [
            ("echo", "grid:316x316", "316"),
            ("echo", "grid:1000x1000", "1000"),
            ("ricart-agrawala", "complete:316", None),
            ("ricart-agrawala", "complete:1000", None),
        ]:
            command = [jeton, "run", algorithm, "--on", network, *DELAY]
            ours, *peers = medians([command] + ([[loop, side]] if side else []), ROUNDS)
            messages = int(ours.output.split("  messages")[1].split()[0].replace(",", ""))
            beside = ["", ""]
            for peer in peers:
                assert json.loads(peer.output)["messages"] == messages, "the two did different work"
                beside = [f"{peer.seconds:.3f} s", f"{ours.seconds / peer.seconds:.2f}"]
            print_row(
                f"`{algorithm}`, `{network}`",
                f"{messages:,}",
                f"{ours.seconds:.3f} s",
                f"{ours.seconds / messages * 1e9:.0f} ns",
                f"{ours.megabytes:.0f} MB",
                *beside,
            )


if __name__ == "__main__":
    main()
