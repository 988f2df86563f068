"""Chang and Roberts's election on a ring: jeton check --exec 'python3 chang_roberts.py'"""

from jeton import Process, run


class ChangRoberts(Process):
    header = """
        algorithm chang-roberts
        solves election
        assumes ring
        message Candidate(who)
        message Elected(who)
    """

    def on_start(self) -> None:
        self.send(self.successor, "Candidate", self.id)

    def on_Candidate(self, sender: int, who: int) -> None:
        if who > self.id or not self.initiator:
            self.send(self.successor, "Candidate", who)
        elif who == self.id:
            self.send(self.successor, "Elected", who)

    def on_Elected(self, sender: int, who: int) -> None:
        self.announce("leader", who)
        if who != self.id:
            self.send(self.successor, "Elected", who)


run(ChangRoberts)
