"""What the benchmarks share: building Jeton, timing whole processes, printing tables."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benches" / "peers"


@dataclass
class Sample:
    """One process, from its start to its exit."""

    seconds: float
    megabytes: float
    output: str


def build_jeton(examples: Sequence[str] = ()) -> str:
    """Builds the release binary and any examples, and returns the binary's path."""
    target = ROOT / "target"
    build = ["cargo", "build", "--release", "--locked", "--target-dir", str(target), "--bins"]
    subprocess.run(build + [f"--example={name}" for name in examples], cwd=ROOT, check=True)
    return str(target / "release" / "jeton")


def sample(command: list[str], codes: Sequence[int] = (0,)) -> Sample:
    """Runs a command that must end with one of these exit codes."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if os.waitstatus_to_exitcode(status) not in codes:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    kilobytes = usage.ru_maxrss / 1024 if sys.platform == "darwin" else usage.ru_maxrss
    return Sample(seconds, kilobytes * 1024 / 1e6, output)


def medians(commands: list[list[str]], rounds: int) -> list[Sample]:
    """The median of each command. They take turns, so that a busy machine slows all alike."""
    samples = zip(*([sample(command) for command in commands] for _ in range(rounds)))
    return [
        Sample(
            statistics.median(run.seconds for run in runs),
            statistics.median(run.megabytes for run in runs),
            runs[0].output,
        )
        for runs in samples
    ]


def print_row(*cells: str) -> None:
    """Prints a row of a Markdown table."""
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*titles: str) -> None:
    """Starts a Markdown table."""
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")
