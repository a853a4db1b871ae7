"""Parsing a rule such as `stop when shotguns >= 2 or brains >= 5; bus always`. Nothing in it is ever run as code."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, NoReturn

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.visitors import Interpreter

from zdice.errors import InputError, unknown
from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import fact_name, facts

GRAMMAR = r"""
rule: clause (";" clause)* ";"?
clause: (STOP | ROLL | BUS) (("when"i | "if"i | "while"i) any_of | ALWAYS | NEVER)

?any_of: all_of (("or"i | "||") all_of)*
?all_of: test (("and"i | "&&") test)*
?test: "not"i test -> negation
     | "coin"i [brackets] -> coin
     | comparison
?comparison: sum ((COMPARATOR | IS) sum)*
?sum: product ((PLUS | MINUS) product)*
?product: atom ((TIMES | OVER) atom)*
?atom: NUMBER [PERCENT] -> number
     | WORD -> fact
     | MINUS atom -> negative
     | brackets
brackets: "(" any_of CLOSE

STOP: "stop"i
ROLL: "roll"i
BUS: "bus"i
ALWAYS: "always"i
NEVER: "never"i
IS: "is"i
COMPARATOR: /[<>=!]=|[<>=≤≥≠]/
PLUS: "+"
MINUS: "-"
TIMES: "*"
OVER: "/"
PERCENT: "%"
CLOSE: ")"
NUMBER: /\d+\.?\d*|\.\d+/
WORD: /[^\W\d_][\w.]*/i
%ignore " "
"""

LONGEST_RULE, DEEPEST, MOST_COINS = 2000, 30, 4
MOST_TERMS, MOST_FACTORS, LARGEST_COEFFICIENT = 50, 4, 1e15  # of a product, once multiplied out

Sum = dict[tuple[str, ...], Fraction]  # a polynomial: each product of facts, and its coefficient


class Compare(NamedTuple):
    difference: Sum
    operator: str  # against zero


class Coin(NamedTuple):
    number: int


class Logic(NamedTuple):
    operator: str  # "and", "or", or "not", which is "none of"
    tests: "tuple[Test, ...]"


Test = Compare | Coin | Logic
NEVER, ALWAYS = Logic("or", ()), Logic("and", ())

Node = Tree[Token]

_SPELLINGS = {"=": "==", "is": "==", "≥": ">=", "≤": "<=", "≠": "!="}
_ITEMS = {"none": 0, "helmet": 1, "drink": 2}
_TOO_DEEP = f"nested deeper than the limit of {DEEPEST}"
_WANTED = {  # what to say of a slip, by the first of these that could have stood there
    "STOP": "a clause begins with 'stop', 'roll' or 'bus'",
    "ALWAYS": "expected 'when', 'always' or 'never'",
    "NUMBER": "expected a number, or a fact such as brains",
    "CLOSE": "expected ')'",
    "$END": "expected 'and', 'or', ';' or the end",
}


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="rule", parser="lalr", lexer="basic", propagate_positions=True)


class ParsedRule(Interpreter[Token, Any]):
    """A rule's `clauses`, with all its `coins` and `comparisons`. Each line of the grammar has a method here."""

    def __init__(self, rules: RuleSet, text: str) -> None:
        if len(text) > LONGEST_RULE:
            raise InputError(f"the rule is longer than the limit of {LONGEST_RULE:,} characters")
        self.rules, self.text = rules, " ".join(text.split())
        self.coins: list[Fraction] = []
        self.comparisons: list[Compare] = []
        self.clauses: dict[str, Test] = {}
        self._depth = 0
        try:
            tree = _parser().parse(self.text)
        except UnexpectedInput as slip:
            if self.text.count("(") - self.text.count(")") > DEEPEST:
                self._fail(self.text.rindex("("), _TOO_DEEP)
            ran_out = isinstance(slip, UnexpectedToken) and slip.token.type == "$END"
            possible = slip.interactive_parser.accepts()  # type: ignore[no-untyped-call]
            problem = next(words for wanted, words in _WANTED.items() if wanted in possible)
            self._fail(len(self.text) if ran_out else slip.pos_in_stream or 0, problem)
        self.visit_children(tree)

    def clause(self, node: Node) -> None:
        word, test = node.children
        said = str(word).lower()
        action = "stop" if said == "roll" else said  # to roll when a test holds is to stop when it does not
        if action in self.clauses:
            which = "bus" if action == "bus" else "stop or roll"
            self._fail(node, f"there is a {which} clause already; join the two with 'or'")
        holds = (ALWAYS if test.type == "ALWAYS" else NEVER) if isinstance(test, Token) else self._test(test)
        self.clauses[action] = Logic("not", (holds,)) if said == "roll" else holds

    def any_of(self, node: Node) -> Test:
        return Logic("or", tuple(map(self._test, node.children)))

    def all_of(self, node: Node) -> Test:
        return Logic("and", tuple(map(self._test, node.children)))

    def negation(self, node: Node) -> Test:
        with self._nested(node):
            return Logic("not", tuple(map(self._test, node.children)))

    def coin(self, node: Node) -> Test:
        (given,) = node.children
        chance = self._sum(given) if given else {(): Fraction(1, 2)}
        if set(chance) - {()} or not 0 <= chance.get((), 0) <= 1:
            self._fail(node, "a coin's chance must be a number from 0 to 1")
        if len(self.coins) == MOST_COINS:
            self._fail(node, f"the limit is {MOST_COINS} coins")
        self.coins.append(chance.get((), Fraction()))
        return Coin(len(self.coins) - 1)

    def comparison(self, node: Node) -> Test:
        left, tests = self._sum(node.children[0]), []
        for operator, operand in _operations(node):
            right = self._item_or_sum(operand) if list(left) == [("item",)] else self._sum(operand)
            tests.append(self._compare(_added(left, right, -1), _SPELLINGS.get(operator, operator)))
            left = right
        return Logic("and", tuple(tests))

    def sum(self, node: Node) -> Sum:
        total = self._sum(node.children[0])
        for sign, operand in _operations(node):
            total = _added(total, self._sum(operand), -1 if sign == "-" else 1)
        return total

    def product(self, node: Node) -> Sum:
        total = self._sum(node.children[0])
        for operator, operand in _operations(node):
            factor = self._sum(operand)
            if operator == "/":
                if set(factor) != {()} or not factor[()]:
                    self._fail(operand, "division must be by a number other than 0")
                factor = {(): 1 / factor[()]}
            total = _multiplied(total, factor)
            if len(total) > MOST_TERMS or any(
                len(names) > MOST_FACTORS or abs(by) > LARGEST_COEFFICIENT for names, by in total.items()
            ):
                self._fail(operand, "this product is too large")
        return total

    def number(self, node: Node) -> Sum:
        digits, percent = node.children
        if not re.fullmatch(r"[0-9]{0,12}(\.[0-9]{0,15})?", str(digits)):
            self._fail(node, "a number has at most 12 digits, 0 to 9, before the point and 15 after it")
        return {(): Fraction(str(digits)) / (100 if percent else 1)}

    def fact(self, node: Node) -> Sum:
        word = str(node.children[0]).lower()
        name = fact_name(self.rules, word) or self._fail(node, unknown("fact", word, facts(self.rules)))
        return {(name,): Fraction(1)}

    def negative(self, node: Node) -> Sum:
        with self._nested(node):
            return _added({}, self._sum(node.children[1]), -1)

    def brackets(self, node: Any) -> Any:
        with self._nested(node):
            return self.visit(node.children[0])

    def _test(self, node: Any) -> Test:
        """A number that stands alone is a test that it is not 0."""
        found: Test | Sum = self.visit(node)
        return self._compare(found, "!=") if isinstance(found, dict) else found

    def _sum(self, node: Any) -> Sum:
        found = self.visit(node)
        return found if isinstance(found, dict) else self._fail(node, "a test stands where a number should")

    def _item_or_sum(self, node: Node) -> Sum:
        """After `item ==`, the words helmet and drink name the item, not the fact that one holds it."""
        word = re.split(r"[^\w.]", self.text[node.meta.start_pos :])[0].lower()
        if word not in _ITEMS:
            return self._sum(node)
        if node.data != "fact":
            self._fail(node, "an item cannot be part of a sum")
        return {(): Fraction(_ITEMS[word])}

    def _compare(self, difference: Sum, operator: str) -> Compare:
        self.comparisons.append(Compare(difference, operator))
        return self.comparisons[-1]

    @contextmanager
    def _nested(self, node: Node) -> Iterator[None]:
        self._depth += 1
        if self._depth > DEEPEST:
            self._fail(node, _TOO_DEEP)
        yield
        self._depth -= 1

    def _fail(self, where: Node | int, problem: object) -> NoReturn:
        column = where if isinstance(where, int) else where.meta.start_pos
        pointed = f"{self.text[max(column - 40, 0) : column]}-->{self.text[column : column + 20]}"
        raise InputError(f"in the rule {pointed!r}: {problem}") from None


def _operations(node: Any) -> Iterator[tuple[str, Node]]:
    """Each operator in a chain such as `a + b - c`, and the operand after it."""
    return zip((str(operator).lower() for operator in node.children[1::2]), node.children[2::2], strict=True)


def _multiplied(left: Sum, right: Sum) -> Sum:
    total: Sum = {}
    for names, factor in left.items():
        total = _added(total, {tuple(sorted(names + more)): by for more, by in right.items()}, factor)
    return total


def _added(left: Sum, right: Sum, factor: Fraction | int) -> Sum:
    total = defaultdict(Fraction, left)
    for names, by in right.items():
        total[names] += by * factor
    return {names: by for names, by in total.items() if by}
