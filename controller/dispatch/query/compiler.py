"""From a query's tree to closures, once. What is known in advance is worked out in advance."""

from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from lark import Token

from controller.calls import Call
from controller.dispatch.query import vocabulary
from controller.dispatch.query.puller import Puller
from controller.dispatch.query.syntax import Mistake, Node, parse, quoted
from controller.dispatch.query.vocabulary import ARITHMETIC, COMPARISONS, FUNCTIONS, Reader, Term

MAX_DEPTH = 100


class Rule(NamedTuple):
    """For one kind of request. The lowest `rank` goes first: a number, or a tuple of them."""

    select: Callable[[Puller, Collection[Call]], list[Call]]
    rank: Callable[[Puller, Call], Any]


class Compiled(NamedTuple):
    hall_calls: Rule
    car_calls: Rule
    drifts: bool


@lru_cache(maxsize=16)
def compile_query(text: str) -> Compiled:
    """Raises Mistake."""
    tree = parse(text)
    for_halls, for_cars = _Compiler(vocabulary.HALL_NAMES), _Compiler(vocabulary.CAR_NAMES)
    rules = for_halls.rule(tree), for_cars.rule(tree)
    return Compiled(*rules, drifts=not for_halls.used.isdisjoint(vocabulary.DRIFTING))


class _Compiler:
    def __init__(self, names: Mapping[str, Term]) -> None:
        self._names = names
        self._depth = 0
        self.used: set[str] = set()

    def rule(self, query: Node) -> Rule:
        clauses = {clause.data: _branches(clause) for clause in _branches(query)}
        allows = self._truth(clauses["where"][0]) if "where" in clauses else 1.0
        keys = [self._key(key) for key in clauses.get("order", [])] or [_reader(0.0)]
        if len(keys) == 1:
            return Rule(_selector(allows), keys[0])
        return Rule(_selector(allows), lambda car, call: [key(car, call) for key in keys])

    def _key(self, key: Node) -> Reader:
        [node] = _branches(key)
        value = _reader(self._term(node))
        sign = -1 if any(word.type == "DESC" for word in _words(key)) else 1
        if sign == 1 and node.data == "name":
            return value
        # Something that is not a number, such as 0 / 0, goes last.
        return lambda car, call: sign * found if (found := value(car, call)) == found else inf

    def _term(self, node: Node) -> Term:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Mistake(node.meta.start_pos, f"this is more than {MAX_DEPTH} operations deep.")
        term: Term = getattr(self, f"_{node.data}")(node)
        self._depth -= 1
        return term

    def _truth(self, node: Node) -> Term:
        """0 is false, and so is something that is not a number."""
        term = self._term(node)
        is_truth = node.data in ("any_of", "all_of", "opposite") or term is vocabulary.can_serve
        if is_truth or (node.data == "operation" and _words(node)[0] in COMPARISONS):
            return term
        return _applied(lambda value: value < 0 or value > 0, term)

    # One method for each kind of node in the grammar.

    def _any_of(self, node: Node) -> Term:
        return _joined([self._truth(each) for each in _branches(node)], decisive=True)

    def _all_of(self, node: Node) -> Term:
        return _joined([self._truth(each) for each in _branches(node)], decisive=False)

    def _opposite(self, node: Node) -> Term:
        return _applied(lambda value: not value, self._truth(_branches(node)[0]))

    def _negative(self, node: Node) -> Term:
        return _applied(lambda value: -value, self._positive(node))

    def _positive(self, node: Node) -> Term:
        return self._term(_branches(node)[0])

    def _operation(self, node: Node) -> Term:
        [sign], (left, right) = _words(node), map(self._term, _branches(node))
        if sign not in COMPARISONS:
            return _combined(ARITHMETIC[sign], left, right)
        if left is right is vocabulary.car_number:
            return COMPARISONS[sign](1, 1)
        if vocabulary.car_number in (left, right) and 0 in (left, right):
            return COMPARISONS[sign](left != 0, right != 0)  # cars count from 1
        return _combined(COMPARISONS[sign], left, right)

    def _number(self, node: Node) -> Term:
        return float(_words(node)[0])

    def _name(self, node: Node) -> Term:
        [name] = _words(node)
        if name in FUNCTIONS:
            raise Mistake(name.start_pos, f"{name} is a function. Write {_usage(name)}.")
        if name not in self._names:
            raise self._unknown(name)
        self.used.add(name)
        return self._names[name]

    def _call(self, node: Node) -> Term:
        [name], given = _words(node), _branches(node)
        if name in self._names:
            raise Mistake(name.start_pos, f"{name} is not a function, so it takes no brackets.")
        if name not in FUNCTIONS:
            raise self._unknown(name)
        parameters, apply, of_car = FUNCTIONS[name]
        if len(given) != len(parameters):
            problem = f"{_usage(name)} takes {len(parameters)} in its brackets, not {len(given)}."
            raise Mistake(name.start_pos, problem)
        terms = [self._term(each) for each in given]
        if not of_car:
            return _applied(apply, *terms) if len(terms) == 1 else _combined(apply, *terms)
        if terms == [vocabulary.floor_z, vocabulary.direction]:
            return vocabulary.can_serve
        z_m, direction = map(_reader, terms)
        return lambda car, call: apply(car, z_m(car, call), direction(car, call))

    def _unknown(self, name: Token) -> Mistake:
        hint = _nearest(name, [*self._names, *FUNCTIONS])
        return Mistake(name.start_pos, f"{quoted(name)} is unknown. {hint}")


def _nearest(name: str, known: list[str]) -> str:
    """What follows the dot decides, since a shared "elevator." makes any two names look alike."""
    owner, dot, member = name.lower().partition(".")
    of_owner = [each for each in known if each.startswith(f"{owner}.")]
    by_member = {each.rpartition(".")[2].lower(): each for each in of_owner or known}
    if close := get_close_matches(member if dot else owner, by_member, n=1):
        return f'Did you mean "{by_member[close[0]]}"?'
    return f"Choose from {', '.join(of_owner or known)}."


def _branches(node: Node) -> list[Node]:
    return [child for child in node.children if not isinstance(child, Token)]


def _words(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


def _usage(function: str) -> str:
    return f"{function}({', '.join(FUNCTIONS[function].parameters)})"


def _reader(term: Term) -> Reader:
    return term if callable(term) else lambda car, call: term


def _selector(truth: Term) -> Callable[[Puller, Collection[Call]], list[Call]]:
    if truth is vocabulary.can_serve:
        return Puller.stoppable
    allows = _reader(truth)
    return lambda car, calls: [call for call in calls if allows(car, call)]


def _applied(apply: Callable[[float], float], term: Term) -> Term:
    return (lambda car, call: apply(term(car, call))) if callable(term) else apply(term)


def _combined(apply: Callable[[float, float], float], left: Term, right: Term) -> Term:
    if not callable(right):
        if not callable(left):
            return apply(left, right)
        return lambda car, call: apply(left(car, call), right)
    first = _reader(left)
    return lambda car, call: apply(first(car, call), right(car, call))


def _joined(truths: Sequence[Term], decisive: bool) -> Term:
    """OR if one true part is `decisive`, and AND if one false part is."""
    if any(not callable(truth) and truth == decisive for truth in truths):
        return decisive
    tests = [truth for truth in truths if callable(truth)]
    if len(tests) < 2:
        return tests[0] if tests else not decisive

    def join(car: Puller, call: Call) -> bool:
        for test in tests:
            if test(car, call) == decisive:
                return decisive
        return not decisive

    return join
