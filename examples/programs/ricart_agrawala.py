"""Ricart and Agrawala's mutual exclusion: jeton check --exec 'python3 ricart_agrawala.py'"""

from jeton import Process, run


class RicartAgrawala(Process):
    header = """
        algorithm ricart-agrawala
        solves mutual-exclusion
        assumes complete
        message Request(stamp)
        message Permission
    """

    def __init__(self) -> None:
        self.state = "out"
        self.clock = 0
        self.last = 0
        self.waiting: set[int] = set()
        self.deferred: set[int] = set()

    def on_request(self) -> None:
        self.state = "trying"
        self.clock += 1
        self.last = self.clock
        self.waiting = self.neighbours
        self.send(self.neighbours, "Request", self.last)

    def on_release(self) -> None:
        self.send(self.deferred, "Permission")
        self.deferred = set()
        self.last = 0
        self.state = "out"

    def on_Request(self, sender: int, stamp: int) -> None:
        self.clock = max(self.clock, stamp)
        if self.state != "out" and (self.last, self.me) < (stamp, sender):
            self.deferred.add(sender)
        else:
            self.send(sender, "Permission")

    def on_Permission(self, sender: int) -> None:
        self.waiting.discard(sender)
        if self.state == "trying" and not self.waiting:
            self.state = "inside"
            self.announce("inside")


run(RicartAgrawala)
