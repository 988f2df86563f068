#!/usr/bin/env python3
"""Puts one slip at a time into the catalogue's listings, and counts the ones that a check finds.

A mutant that survives normal effort is tried again with more, which shows how many the ladder misses.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import build_jeton, print_heading, print_row

FLIPS = {"=": "!=", "!=": "=", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "and": "or", "or": "and"}
COMPARISON = re.compile(r"(?<= )(!=|<=|>=|=|<|>|and|or)(?= )")
NUMBER = re.compile(r"(?<![\w.])\d+")
NAME = re.compile(r"\b[a-z_]\w*\b")
PROPERTIES = ("invariant", "finally", "eventually", "reachable")
# A mutant with endless states is stopped here, and counts as incomplete.
LIMIT = ["--max-states", "2000000", "--max-time", "60s"]
FIRST_CASE = ["--effort", "quick", "--costs"]


@dataclass(frozen=True)
class Mutant:
    """A listing with one line changed."""

    algorithm: str
    line: int
    changed: str
    text: str


def changes(code: str, names: list[str]) -> Iterator[str]:
    """One line with its statement dropped, a comparison flipped, a constant shifted or a name swapped."""

    def replaced(match: re.Match[str], new: str) -> str:
        return code[: match.start()] + new + code[match.end() :]

    statement = code.strip()
    if code.startswith(" ") and not statement.endswith(":") and not statement.startswith("let "):
        yield code.replace(statement, "skip")
    if code.startswith("stable "):
        yield code.removeprefix("stable ")
    yield from (replaced(match, FLIPS[match[0]]) for match in COMPARISON.finditer(code))
    yield from (replaced(match, str(int(match[0]) + 1)) for match in NUMBER.finditer(code))
    for match in NAME.finditer(code):
        if match[0] in names:
            yield replaced(match, names[names.index(match[0]) - 1])
        elif match[0] in ("me", "id"):
            yield replaced(match, "id" if match[0] == "me" else "me")


def mutants(algorithm: str, listing: str) -> Iterator[Mutant]:
    """Every mutant of a listing. If it names a problem, its own properties are left out, as a student's would be."""
    lines = [line.split("#")[0].rstrip() for line in listing.splitlines()]
    if any(line.startswith("solves") for line in lines):
        lines = ["" if line.startswith(PROPERTIES) else line for line in lines]
    names = re.findall(r"^(?:stable )?var (\w+)", listing, re.MULTILINE)
    for number, code in enumerate(lines):
        if code.startswith(("tolerates", "const", *PROPERTIES)):
            continue
        for changed in sorted(set(changes(code, names)) - {code}):
            text = "\n".join([*lines[:number], changed, *lines[number + 1 :]])
            yield Mutant(algorithm, number + 1, changed.strip(), text)


def check(jeton: str, file: Path, options: list[str]) -> dict[str, Any]:
    """The JSON of one check. A listing that does not compile has the verdict `refused`."""
    done = subprocess.run([jeton, "check", file, "--json", *LIMIT, *options], capture_output=True, text=True, check=False)
    return {"verdict": "refused"} if done.returncode == 2 else json.loads(done.stdout)


def is_killed_by_more(jeton: str, file: Path, assumed: list[str], is_thorough: bool) -> bool:
    """Whether long random searches find a violation, or else thorough effort does."""
    shape = next((shape for shape in ("ring", "complete") if shape in assumed), None)
    networks = [f"{shape}:{size}" for size in (3, 4, 7)] if shape else ["complete:4", "random:6:9", "tree:8"]
    inputs = ["--requests", "6", "--transfers", "4", "--broadcasts", "2", "--operations", "3"]
    runs = ["--random", "1000", *inputs, "--ids", "random", "--max-steps", "600"]
    searches = [[*runs, "--on", network, "--seed", str(seed)] for seed, network in enumerate(networks)]
    searches += [["--effort", "thorough"]] if is_thorough else []
    return any(check(jeton, file, options)["verdict"] == "violated" for options in searches)


def costs(report: dict[str, Any]) -> list[Any]:
    """What tells apart two listings that both hold."""
    return [report["messages"], report["outcomes"]]


def classify(jeton: str, mutant: Mutant, original: dict[str, Any], assumed: list[str], is_thorough: bool) -> str:
    """What becomes of a mutant, given the report on its original."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "mutant.jeton"
        file.write_text(mutant.text)
        first = check(jeton, file, FIRST_CASE)
        if first["verdict"] in ("refused", "violated"):
            return str(first["verdict"])
        report = check(jeton, file, [])
        if report["verdict"] != "holds":
            return str(report["verdict"]).replace("violated", "violated on the ladder")
        if is_killed_by_more(jeton, file, assumed, is_thorough):
            return "survives: missed"
        if report["warnings"]:
            return "survives: warned"
        return "survives: same costs" if costs(first) == costs(original) else "survives: other costs"


def main() -> None:
    """Prints a row for each mutant that is not killed, and then the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="take this many mutants, drawn with a fixed seed")
    parser.add_argument("--thorough", action="store_true", help="also try survivors with --effort thorough")
    parser.add_argument("--only", nargs="+", metavar="ALGORITHM", help="take the mutants of these alone")
    parser.add_argument("--jeton", help="the binary to use, in place of building one")
    arguments = parser.parse_args()
    jeton = arguments.jeton or build_jeton()
    catalogue = json.loads(subprocess.check_output([jeton, "list", "--json"]))["algorithms"]
    assumed = {algorithm["name"]: algorithm["assumes"] for algorithm in catalogue}
    originals = {}
    every: list[Mutant] = []
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.only or assumed:
            file = Path(folder) / f"{name}.jeton"
            subprocess.run([jeton, "show", name, "-o", file], check=True)
            originals[name] = check(jeton, file, FIRST_CASE)
            every += mutants(name, file.read_text())
    random.Random(0).shuffle(every)

    totals: Counter[str] = Counter()
    print_heading("Algorithm", "Line", "Becomes", "Result")
    for mutant in every[: arguments.sample]:
        result = classify(jeton, mutant, originals[mutant.algorithm], assumed[mutant.algorithm], arguments.thorough)
        if result.startswith(("survives", "incomplete")):
            print_row(f"`{mutant.algorithm}`", str(mutant.line), f"`{mutant.changed}`", result)
        totals[result] += 1
    print(f"\nOf {len(every)} mutants, {sum(totals.values())} were tried: {dict(totals)}")


if __name__ == "__main__":
    main()
