"""One step of a scenario: a table such as `{ expect = "door_open", floor = 2, within_s = 30 }`."""

from typing import Any, NamedTuple

from pydantic import Field

from hoistway.testing.lift import WITHIN_S, Lift
from hoistway.testing.vocabulary import ACTIONS, CONDITIONS, Condition, Duration, Word
from lift_model.errors import BadInput, suggest
from lift_model.floors import Floors
from lift_model.tables import Table, validate

FLOOR_KEYS = ("floor", "floors", "origin", "destination")


class _Timing(Table):
    at_s: Duration = 0
    after_s: Duration = 0


class _Do(_Timing):
    do: str
    when: dict[str, Any] | None = None


class _Expect(_Timing):
    expect: str
    within_s: Duration = WITHIN_S


class _Keep(_Timing):
    keep: str
    for_s: Duration


class _Never(_Timing):
    never: str
    for_s: Duration


class _When(Table):
    name: str = Field(alias="is")


_VERBS: dict[str, type[_Do | _Expect | _Keep | _Never]]
_VERBS = {"do": _Do, "expect": _Expect, "keep": _Keep, "never": _Never}


class Phrase(NamedTuple):
    """A word of the vocabulary, with its arguments."""

    word: str
    arguments: dict[str, Any]

    def say_to(self, lift: Lift) -> Any:
        return getattr(lift, self.word)(**self.arguments)

    def moved(self, old: Floors, new: Floors) -> "Phrase":
        def move(label: object) -> object:
            if isinstance(label, list):
                return [move(each) for each in label]
            if (index := old.index(label)) >= new.count:
                raise BadInput(f"it needs {index + 1} floors, and there are {new.count}.")
            return new.labels[index]

        moved = {key: move(self.arguments[key]) for key in FLOOR_KEYS if key in self.arguments}
        return Phrase(self.word, self.arguments | moved)


class Step(NamedTuple):
    verb: _Do | _Expect | _Keep | _Never
    phrase: Phrase
    when: Phrase | None

    def moved(self, old: Floors, new: Floors) -> "Step":
        """The same step in another building, with floors matched from the bottom."""
        return Step(self.verb, self.phrase.moved(old, new), self.when and self.when.moved(old, new))

    def rehearse(self, lift: Lift) -> None:
        """Check that it makes sense in this lift, and learn its needs, letting no time pass."""
        for phrase in filter(None, (self.phrase, self.when)):
            phrase.say_to(lift)

    def perform(self, lift: Lift) -> None:
        verb, phrase = self.verb, self.phrase
        if (pause_s := max(verb.at_s - lift.now_s, verb.after_s)) > 0:
            lift.wait(pause_s)
        if self.when is not None:
            lift.when(self.when.say_to(lift), lambda: phrase.say_to(lift))
            return
        said: Condition = phrase.say_to(lift)
        match verb:
            case _Expect():
                lift.run_until(said, verb.within_s)
            case _Keep():
                lift.keep(said, verb.for_s)
            case _Never():
                lift.never(said, verb.for_s)


def read_step(table: dict[str, Any], where: str) -> Step:
    names = [name for name in _VERBS if name in table]
    if len(names) != 1:
        raise BadInput(f"{where}: a step has exactly one of {', '.join(_VERBS)}.")
    [name] = names
    verb, phrase = _split(table, _VERBS[name], name, ACTIONS if name == "do" else CONDITIONS, where)
    if isinstance(verb, _Do) and verb.when is not None:
        return Step(verb, phrase, _split(verb.when, _When, "is", CONDITIONS, f"{where}, when")[1])
    return Step(verb, phrase, None)


def _split(
    table: dict[str, Any], frame: type[Table], key: str, words: dict[str, Word], where: str
) -> tuple[Any, Phrase]:
    """Part the keys that frame a word from the word's own."""
    word, framing = table.get(key), frame.known_keys()
    if not isinstance(word, str) or word not in words:
        given = "missing" if word is None else f'"{word}"'
        raise BadInput(f"{where}: {key} is {given}. {suggest(str(word), words)}")
    known = [*words[word].keys.known_keys(), *framing]
    for unknown in (each for each in table if each not in known):
        raise BadInput(f"{where}: {word} has no key {unknown}. {suggest(unknown, known)}")
    arguments = {name: value for name, value in table.items() if name not in framing}
    validate(words[word].keys, arguments, where)
    framed = validate(frame, {name: table[name] for name in framing if name in table}, where)
    return framed, Phrase(word, arguments)
