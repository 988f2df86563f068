#!/usr/bin/env python3
"""Times the checker's whole process beside SPIN's search alone. It takes about five minutes."""

import json
import os
import shlex
import shutil
import sys
import tempfile
from typing import Any

from measure import PEERS, ROOT, build_jeton, medians, print_heading, print_row, sample

ROUNDS = 5


def spin(*case: str) -> dict[str, Any]:
    """SPIN's figures for a model, its processes and its requests."""
    return dict(json.loads(sample(["env", "LIMIT=600", "bash", str(PEERS / "spin" / "run"), *case]).output))


def main() -> None:
    if not all(map(shutil.which, ["spin", "gcc", "time"])):
        sys.exit("This needs SPIN, gcc and GNU time. On Debian: sudo apt-get install spin gcc time")
    jeton = build_jeton()

    def compare(arguments: str, peer: dict[str, Any], time: str = "search_seconds") -> int:
        ours = medians([[jeton, "check", *shlex.split(arguments), "--effort=quick", "--json"]], ROUNDS)[0]
        states: int = json.loads(ours.output)["states"]
        print_row(
            f"`{arguments}`",
            f"{states:,}",
            f"{ours.seconds:.3f} s, {ours.megabytes:.0f} MB",
            f"{peer[time]:.1f} s, {peer['peak_mb'] * 1.048576:,.0f} MB",
            f"{peer[time] / ours.seconds:,.1f}",
        )
        return states

    print_heading("`jeton check`", "States", "Jeton", "SPIN", "Times faster")
    echo = spin("echo", "5")
    compare("echo --on complete:5", echo)
    states = compare("echo --on complete:5 --no-reduction --threads 2", echo)
    assert states == echo["states"], "plain search and SPIN disagree on the states"
    mutex = spin("ricart-agrawala", "4", "2")
    compare("ricart-agrawala --on complete:4 --requests 2", mutex)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sample([jeton, "show", "python", "-o", "jeton.py"])
        shutil.copy(ROOT / "examples" / "programs" / "ricart_agrawala.py", folder)
        compare("--exec 'python3 ricart_agrawala.py' --on complete:4 --requests 2", mutex)
        os.chdir(ROOT)
    compare("chang-roberts --on ring:64 --ids descending", spin("chang-roberts", "64"), "total_seconds")


if __name__ == "__main__":
    main()
