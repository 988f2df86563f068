"""Paxos, as `jeton show paxos` has it: jeton check --exec 'python3 paxos.py'"""

from __future__ import annotations

from jeton import Process, run, when

Proposal = tuple[int, int]  # A ballot and a value.


class Paxos(Process):
    header = """
        algorithm paxos
        solves uniform-consensus
        assumes complete
        tolerates crashes, restarts, losses, duplicates
        waives decided
        const BALLOTS = 2
        message Prepare(ballot)
        message Promise(ballot, accepted)
        message Accept(ballot, value)
        message Accepted(ballot)
        message Decided(value)
    """
    stable = ("promised", "accepted", "next")

    def __init__(self) -> None:
        self.promised = 0
        self.accepted: Proposal | None = None
        self.next = self.me  # Process p owns the ballots p, p + n, p + 2n and so on.
        self.phase = "idle"
        self.answered: set[int] = set()
        self.best: Proposal = (0, self.proposal)

    def is_answered(self, phase: str, sender: int, ballot: int) -> bool:
        """Counts an answer, and says whether it belongs to the present phase."""
        is_due = self.phase == phase and ballot == self.next - self.n
        if is_due:
            self.answered.add(sender)
        return bool(is_due)

    @when(lambda self: self.next <= self.BALLOTS)
    def new_ballot(self) -> None:
        self.send(self.processes, "Prepare", self.next)
        self.next += self.n
        self.phase, self.answered, self.best = "preparing", set(), (0, self.proposal)

    def on_Prepare(self, sender: int, ballot: int) -> None:
        if ballot > self.promised:
            self.promised = ballot
            self.send(sender, "Promise", ballot, self.accepted)

    def on_Promise(self, sender: int, ballot: int, last: Proposal | None) -> None:
        if self.is_answered("preparing", sender, ballot):
            self.best = max(self.best, last or self.best)
            if 2 * len(self.answered) > self.n:
                self.phase, self.answered = "proposing", set()
                self.send(self.processes, "Accept", ballot, self.best[1])

    def on_Accept(self, sender: int, ballot: int, value: int) -> None:
        if ballot >= self.promised:
            self.promised, self.accepted = ballot, (ballot, value)
            self.send(sender, "Accepted", ballot)

    def on_Accepted(self, sender: int, ballot: int) -> None:
        if self.is_answered("proposing", sender, ballot) and 2 * len(self.answered) > self.n:
            self.phase = "idle"
            self.announce("decide", self.best[1])
            self.send(self.neighbours, "Decided", self.best[1])

    def on_Decided(self, sender: int, value: int) -> None:
        self.announce("decide", value)


run(Paxos)
