#!/usr/bin/env python3
"""Times the lock beside etcd's: three members of each on loopback, through persistent clients."""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Callable

from measure import PEERS, ROOT, build_jeton, print_heading, print_row, sample

ROUNDS = 3
SECONDS = "2"
MEMBERS = ["a", "b", "c"]
TMPFS = Path("/dev/shm")


def free_addresses(count: int) -> list[str]:
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"127.0.0.1:{bound.getsockname()[1]}" for bound in sockets]


@contextmanager
def servers(commands: list[list[str]], log: Path, is_ready: Callable[[], bool]) -> Iterator[None]:
    """Runs the commands for the length of the block, which begins once they are ready."""
    with ExitStack() as stack:
        output = stack.enter_context(log.open("w"))
        processes = []
        for command in commands:
            processes.append(stack.enter_context(subprocess.Popen(command, stdout=output, stderr=output)))
            stack.callback(processes[-1].kill)
        deadline = time.monotonic() + 30
        while not is_ready():
            if time.monotonic() > deadline or any(process.poll() is not None for process in processes):
                sys.exit(f"{commands[0][0]} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield


def is_healthy(address: str) -> bool:
    connection = HTTPConnection(address, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def etcd(parent: Path) -> Iterator[list[str]]:
    """Gives the members' addresses. Their data is under `parent`."""
    addresses = free_addresses(2 * len(MEMBERS))
    clients, peers = addresses[::2], addresses[1::2]
    cluster = ",".join(f"{name}=http://{peer}" for name, peer in zip(MEMBERS, peers))
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        commands = [
            [
                "etcd",
                f"--name={name}",
                f"--data-dir={folder}/{name}",
                f"--listen-client-urls=http://{client}",
                f"--advertise-client-urls=http://{client}",
                f"--listen-peer-urls=http://{peer}",
                f"--initial-advertise-peer-urls=http://{peer}",
                f"--initial-cluster={cluster}",
            ]
            for name, client, peer in zip(MEMBERS, clients, peers)
        ]
        with servers(commands, Path(folder, "log"), lambda: all(map(is_healthy, clients))):
            yield clients


@contextmanager
def agents(jeton: str, parent: Path) -> Iterator[list[str]]:
    """Gives the members' files. Their state is under `parent`."""
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        members = [f"{name}={address}" for name, address in zip(MEMBERS, free_addresses(len(MEMBERS)))]
        subprocess.run([jeton, "cluster", "init", folder, *members], check=True, capture_output=True)
        files = [f"{folder}/{name}.toml" for name in MEMBERS]

        def can_lock(file: str) -> bool:
            attempt = [jeton, "lock", "--config", file, "-n", "ready", "true"]
            return subprocess.run(attempt, check=False, capture_output=True).returncode == 0

        commands = [[jeton, "agent", "--config", file] for file in files]
        with servers(commands, Path(folder, "log"), lambda: all(map(can_lock, files))):
            yield files


def measure(client: str, places: list[str]) -> tuple[float, float]:
    """Microseconds for a client alone, at the member where it is fastest; hand-overs a second among all."""
    alone = [json.loads(sample([client, "0.5", place]).output)["microseconds"] for place in places]
    return min(alone), json.loads(sample([client, SECONDS, *places]).output)["hand_overs_per_second"]


def main() -> None:
    if not shutil.which("etcd"):
        sys.exit("etcd is missing: install Debian's etcd-server")
    jeton, target = build_jeton(examples=["lock_client"]), ROOT / "target"
    build = ["cargo", "build", "--release", "--locked", "--target-dir", str(target / "etcd")]
    subprocess.run(build, cwd=PEERS / "lock" / "etcd", check=True)
    ours, theirs = str(target / "release/examples/lock_client"), str(target / "etcd/release/etcd-lock-client")

    with ExitStack() as stack:
        locks = {
            "Jeton, on disk": (ours, stack.enter_context(agents(jeton, target))),
            "etcd, on disk": (theirs, stack.enter_context(etcd(target))),
        }
        if TMPFS.is_dir():
            locks["etcd, on tmpfs"] = (theirs, stack.enter_context(etcd(TMPFS)))
        print(f"\nLoad before: {os.getloadavg()[0]:.1f}")
        # They take turns, so that a busy machine slows all alike.
        rounds = [[measure(*lock) for lock in locks.values()] for _ in range(ROUNDS)]

    figures = [[statistics.median(column) for column in zip(*runs)] for runs in zip(*rounds)]
    our_time, our_rate = figures[0]
    print_heading("Lock", "Lock and unlock", "Times Jeton's", "Hand-overs a second", "Jeton does, times")
    for name, (microseconds, rate) in zip(locks, figures):
        print_row(
            name,
            f"{microseconds:,.0f} µs",
            f"{microseconds / our_time:.1f}",
            f"{rate:,.0f}",
            f"{our_rate / rate:.1f}",
        )


if __name__ == "__main__":
    main()
