"""Lets Jeton run and check a process that is written in Python: jeton check --exec 'python3 mine.py'

Write a subclass of Process, and end your file with run(YourClass). Its attributes are its variables.
"""

import copy
import json
import math
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")

# Only answers may go to the true standard output, so `print` goes to the standard error from here on.
_answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
sys.stdout = sys.stderr


class _Undecided(BaseException):
    """Ends a step that needs one more choice. Jeton then asks again, with that choice made."""


class Process:
    """Handlers are methods: on_start, on_request, on_Name(sender, *fields), on_timer and so on."""

    __slots__ = ("_answer", "_choices", "_site")
    _answer: dict[str, Any]
    _choices: list[Any]
    _site: dict[str, Any]

    header = ""  # The declarations of a listing, such as `algorithm`, `solves` and `message`.
    stable: Iterable[str] = ()  # The variables that a restart keeps.
    announces_done = False  # Whether `done` must come, where the problem leaves that open.

    def __getattr__(self, name: str) -> Any:
        """The built-in names, such as `me`, `n` and `neighbours`, and the constants of the header."""
        site = self._site
        if name in ("neighbours", "tree_children", "processes"):
            return set(range(1, site["n"] + 1) if name == "processes" else site[name])
        for names in (site, site.get("constants", {}), {"losses": 0}):
            if name in names:
                return _decoded(names[name])
        raise AttributeError(f"the process has no variable `{name}`")

    def weight(self, neighbour: int) -> int:
        position = self._site["neighbours"].index(neighbour)
        return int(self._site["weights"][position]) if "weights" in self._site else 1

    def send(self, to: "int | Iterable[int]", name: str, *fields: object) -> None:
        for receiver in [to] if isinstance(to, int) else to:
            self._answer.setdefault("send", []).append({"to": receiver, "type": name, "fields": _encoded(list(fields))})

    def announce(self, word: str, *values: object) -> None:
        self._answer.setdefault("announce", []).append([word, *map(_encoded, values)])

    def set_timer(self, delay: int, name: str = "timer") -> None:
        self._answer.setdefault("timers", {})[name] = delay

    def cancel_timer(self, name: str = "timer") -> None:
        self._answer.setdefault("timers", {})[name] = None

    def choose(self, options: Iterable[T]) -> T:
        """Any one of the options. A run draws one, and a check tries all."""
        by_text = {json.dumps(_encoded(option), sort_keys=True): option for option in options}
        if not self._choices:
            raise _Undecided([json.loads(text) for text in sorted(by_text)])
        return by_text[json.dumps(self._choices.pop(0), sort_keys=True)]


def when(guard: Callable[[Any], object], owed: bool = True) -> Callable[[T], T]:
    """Makes a method an action, which may run whenever `guard` holds of the process. Fairness owes it if `owed`."""

    def mark(method: Any) -> Any:
        method.guard, method.owed = guard, owed
        return method

    return mark


def _encoded(value: Any, frozen: bool = False) -> Any:
    """The JSON for a value. Equal values get the same, whatever the order in which they were built."""
    kind = type(value)
    if kind is float and value == math.inf:
        return {"$infinity": True}
    if kind is int and abs(value) >= 2**53:
        return {"$int": str(value)}
    if value is None or kind in (int, str, bool) or kind is float and math.isfinite(value):
        return value
    if kind in (list, tuple):
        parts = [_encoded(part, frozen) for part in value]
        return parts if kind is list else {"$tuple": parts}
    if kind in (set, frozenset):
        tag = "$set" if kind is set or frozen else "$frozenset"
        return {tag: sorted((_encoded(part, True) for part in value), key=repr)}
    if kind is dict and all(type(key) is str and not key.startswith("$") for key in value):
        return {key: _encoded(value[key]) for key in sorted(value)}
    if kind is dict:
        return {"$map": sorted(([_encoded(key, True), _encoded(part)] for key, part in value.items()), key=repr)}
    raise TypeError(f"a {kind.__name__} cannot be kept or sent; use numbers, texts, tuples, lists, sets and dicts")


def _decoded(value: Any, frozen: bool = False) -> Any:
    if type(value) is list:
        return [_decoded(part) for part in value]
    if type(value) is not dict:
        return value
    if "$int" in value:
        return int(value["$int"])
    if "$set" in value or "$frozenset" in value:
        (members,) = value.values()
        return (set if "$set" in value and not frozen else frozenset)(_decoded(part, True) for part in members)
    if "$tuple" in value:
        return tuple(_decoded(part, frozen) for part in value["$tuple"])
    if "$map" in value:
        entries = {_decoded(key, True): _decoded(part) for key, part in value["$map"]}
        return {key: entries[key] for key in sorted(entries, key=_rank)}
    return math.inf if "$infinity" in value else {key: _decoded(part) for key, part in value.items()}


def _rank(key: object) -> tuple[int, Any]:
    return (0, key) if type(key) is int else (1, repr(key))


def _relinked(value: Any, visit: Callable[[Any], Any]) -> Any:
    """Replaces each list, set and dict by what `visit` gives for it, in an order that equal values share."""
    kind = type(value)
    if kind is tuple:
        return tuple(_relinked(part, visit) for part in value)
    if kind is list or kind is dict:
        for key in range(len(value)) if kind is list else sorted(value, key=_rank):
            value[key] = _relinked(value[key], visit)
    return visit(value) if kind in (list, set, dict) else value


def _saved(variables: dict[str, Any]) -> Any:
    """The state. If a list, a set or a dict stands in two places, `$shared` gives the first place of each."""
    state, firsts, places = _encoded(variables), dict[int, int](), list[int]()

    def note(value: Any) -> Any:
        places.append(firsts.setdefault(id(value), len(places)))
        return value

    _relinked(variables, note)
    return state if len(firsts) == len(places) else {**state, "$shared": places}


def _restored(state: dict[str, Any]) -> Any:
    places, met = state.pop("$shared", None), list[Any]()

    def link(value: Any) -> Any:
        met.append(value)
        return met[places[len(met) - 1]]

    return _relinked(_decoded(state), link) if places else _decoded(state)


def _take(cls: type[Process], actions: dict[str, Any], question: dict[str, Any]) -> dict[str, Any]:
    process, step = object.__new__(cls), question["step"]
    process._site, process._choices, process._answer = question["site"], question.get("choices", []), {}
    kind = step["kind"]
    if kind == "init":
        cls.__init__(process)
    vars(process).update(_restored(question["state"] or {}))
    arguments = [_decoded(step[key]) for key in ("from", "value", "to", "process") if key in step]
    arguments += _decoded(step.get("fields", []))
    name = step.get("type") or step.get("name") or kind
    if kind == "receive" and not getattr(cls, f"accepts_{name}", lambda *_: True)(process, *arguments):
        return {"decline": True}
    if kind == "action":
        actions[name](process)
    elif kind in ("receive", "timer", "input") or kind != "init" and hasattr(cls, f"on_{name}"):
        getattr(cls, f"on_{name}")(process, *arguments)
    process._answer["state"] = _saved(vars(process))
    if actions:
        process._answer["enabled"] = [name for name, action in actions.items() if action.guard(process)]
    return process._answer


def _described(error: Exception) -> str:
    """The error, with the user's last line on the way to it."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    own = [frame for frame in frames if not frame.filename.startswith((os.path.dirname(os.__file__), "<"))]
    place = "".join(f", at {os.path.basename(frame.filename)}:{frame.lineno} `{frame.line}`" for frame in own[-1:])
    return traceback.format_exception_only(type(error), error)[-1].strip() + place


def run(cls: type[Process]) -> None:
    """Answers Jeton's questions, until there are no more."""
    actions = {name: getattr(cls, name) for name in dir(cls) if hasattr(getattr(cls, name), "guard")}
    tables = {name: getattr(cls, name) for name in dir(cls) if type(getattr(cls, name)) in (list, set, dict)}
    first_tables = copy.deepcopy({name: table for name, table in tables.items() if not name.startswith("__")})
    for line in sys.stdin.buffer:
        question = json.loads(line)
        try:
            answer = _take(cls, actions, question) if "step" in question else {
                "header": cls.header,
                "stable": sorted(cls.stable),
                "actions": [name for name, action in actions.items() if action.owed],
                "optional_actions": [name for name, action in actions.items() if not action.owed],
                "guarded": [name.removeprefix("accepts_") for name in dir(cls) if name.startswith("accepts_")],
                "recovers": hasattr(cls, "on_recover"),
                "announces_done": cls.announces_done,
            }
            text = json.dumps(answer)
        except _Undecided as undecided:
            text = json.dumps({"choose": undecided.args[0]})
        except Exception as error:  # noqa: BLE001
            text = json.dumps({"error": _described(error)})
        for name, first in first_tables.items():
            if tables[name] != first:
                sys.exit(f"`{name}` belongs to the class, so all processes would share it; set it in __init__")
        print(text, file=_answers, flush=True)
