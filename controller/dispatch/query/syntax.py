"""The grammar of a pull query, and what to say about text that does not follow it."""

from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from lift_model.errors import suggest

GRAMMAR = r"""
query: where order? | order
where: _WHERE any_of
order: _ORDER _BY key ("," key)*
key: any_of (ASC | DESC)?

?any_of: all_of (_OR all_of)*
?all_of: negation (_AND negation)*
?negation: comparison | _NOT negation -> opposite
?comparison: sum | sum COMPARE sum -> operation
?sum: product | sum (PLUS | MINUS) product -> operation
?product: signed | product SCALE signed -> operation
?signed: atom | MINUS signed -> negative | PLUS signed -> positive | "!" signed -> opposite
?atom: NUMBER -> number
     | NAME -> name
     | NAME "(" (any_of ("," any_of)*)? ")" -> call
     | "(" any_of ")"

_WHERE.2: /where\b/i
_ORDER.2: /order\b/i
_BY.2: /by\b/i
ASC.2: /asc\b/i
DESC.2: /desc\b/i
_AND.2: /and\b|&&/i
_OR.2: /or\b|\|\|/i
_NOT.2: /not\b/i
COMPARE: /==|!=|<>|<=|>=|[<>=]/
PLUS: "+"
MINUS: "-"
SCALE: /[*\/%]/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
NAME: /[^\W\d]\w*(\.\w*)*/
COMMENT.2: /\/\/[^\n]*/
%ignore COMMENT
%ignore /[\s\ufeff\u200b]+/
"""

KEYWORDS = {
    "_WHERE": "WHERE",
    "_AND": "AND",
    "_OR": "OR",
    "_ORDER": "ORDER BY",
    "_BY": "BY",
    "ASC": "ASC",
    "DESC": "DESC",
}
EXPECTATIONS = {
    "NAME": "a name or a number",
    "SCALE": "an operator",
    **KEYWORDS,
    "COMMA": "a comma",
    "RPAR": "a closing bracket",
}
SHOWN_CHARACTERS = 40

Node = Tree[Token]


class Mistake(Exception):
    """Something wrong with a query, at an offset into its text."""

    def __init__(self, offset: int | None, problem: str) -> None:
        super().__init__(problem)
        self.offset = offset or 0

    def place(self, text: str) -> str:
        before = text[: self.offset].split("\n")
        return f"line {len(before)}, column {len(before[-1]) + 1}"


def parse(text: str) -> Node:
    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        problem = f"{quoted(error.char)} has no meaning in a query."
        if error.char in "\"'":
            problem = "a query has no text in quotes. Every value is a number; up is 1, down is -1."
        raise Mistake(error.pos_in_stream, problem) from None
    except UnexpectedToken as error:
        raise _out_of_place(text, error.token, error.accepts) from None


def quoted(word: str) -> str:
    shown = word if len(word) <= SHOWN_CHARACTERS else f"{word[:SHOWN_CHARACTERS]}..."
    return f'"{shown}"' if shown.isprintable() else ascii(shown)


def _out_of_place(text: str, token: Token, accepted: set[str]) -> Mistake:
    *others, last = [words for kind, words in EXPECTATIONS.items() if kind in accepted]
    expected = f"{', '.join(others)} or {last}" if others else last
    if token.type == "$END":
        return Mistake(len(text.rstrip()), f"the query ends where {expected} should follow.")
    problem = f"found {quoted(token)} where {expected} should be."
    hint = suggest(token, [word for kind, word in KEYWORDS.items() if kind in accepted])
    if token.type == "NAME" and hint.endswith("?"):
        problem += f" {hint}"
    return Mistake(token.start_pos, problem)


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="query", parser="lalr", lexer="basic", propagate_positions=True)
