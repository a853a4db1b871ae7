"""Parsing a rule such as `stop when shotguns >= 2 or brains >= 5; bus always`. Nothing in it is ever run as code.

rule       = clause {";" clause}
clause     = ("stop" | "bus") ("when" test | "always" | "never")
test       = all {"or" all}
all        = one {"and" one}
one        = "not" one | "coin" ["(" number ")"] | sum {comparison sum}
sum        = product {("+" | "-") product}
product    = atom {("*" | "/") atom}
atom       = number ["%"] | fact | "-" atom | "(" test ")"
"""

import re
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, NoReturn

from zdice.errors import InputError, unknown
from zdice.rules.ruleset import RuleSet
from zdice.strategies.facts import fact_name, facts

LONGEST_RULE, DEEPEST, MOST_COINS, MOST_TERMS = 2000, 30, 4, 50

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

_TOKEN = re.compile(r"\d+\.?\d*|\.\d+|[^\W\d][\w.]*|[<>=!]=|&&|\|\||\S")
_SPELLINGS = {"=": "==", "is": "==", "≥": ">=", "≤": "<=", "≠": "!=", "&&": "and", "||": "or", "if": "when"}
_COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
_ITEMS = {"none": 0, "helmet": 1, "drink": 2}


class Parser:
    def __init__(self, rules: RuleSet, text: str) -> None:
        if len(text) > LONGEST_RULE:
            raise InputError(f"the rule is longer than the limit of {LONGEST_RULE:,} characters")
        self.rules, self.text = rules, " ".join(text.split())
        self.tokens = [(_SPELLINGS.get(m[0].lower(), m[0].lower()), m.start()) for m in _TOKEN.finditer(self.text)]
        self.tokens.append(("", len(self.text)))
        self.at = self.depth = 0
        self.coins: list[Fraction] = []
        self.comparisons: list[Compare] = []
        self.clauses: dict[str, Test] = {}
        while self.peek() or not self.clauses:
            self.clause()

    def peek(self) -> str:
        return self.tokens[self.at][0]

    def take(self, *words: str) -> str | None:
        if (word := self.peek()) in words:
            self.at += 1
            return word
        return None

    def fail(self, problem: object) -> NoReturn:
        column = self.tokens[self.at][1]
        pointed = f"{self.text[max(column - 40, 0) : column]}-->{self.text[column : column + 20]}"
        raise InputError(f"in the rule {pointed!r}: {problem}")

    def clause(self) -> None:
        if self.peek() in self.clauses:
            self.fail(f"there is a {self.peek()} clause already; join the two with 'or'")
        action = self.take("stop", "bus") or self.fail("a clause begins with 'stop' or 'bus'")
        word = self.take("when", "always", "never") or self.fail("expected 'when', 'always' or 'never'")
        self.clauses[action] = {"always": ALWAYS, "never": NEVER}.get(word) or self.as_test(self.test())
        if not self.take(";") and self.peek():
            self.fail("expected 'and', 'or', ';' or the end")

    def joined(self, operator: str, part: Callable[[], Test | Sum]) -> Test | Sum:
        parts = [part()]
        while self.take(operator):
            parts.append(part())
        return parts[0] if len(parts) == 1 else Logic(operator, tuple(map(self.as_test, parts)))

    def test(self) -> Test | Sum:
        return self.joined("or", lambda: self.joined("and", self.one))

    def nested(self, part: Callable[[], Test | Sum]) -> Test | Sum:
        self.depth += 1
        if self.depth > DEEPEST:
            self.fail(f"nested deeper than the limit of {DEEPEST}")
        found = part()
        self.depth -= 1
        return found

    def one(self) -> Test | Sum:
        if self.take("not"):
            return Logic("not", (self.as_test(self.nested(self.one)),))
        if self.take("coin"):
            return self.coin()
        left, tests = self.sum(), []
        while operator := self.take(*_COMPARISONS):
            if isinstance(left, dict) and list(left) == [("item",)] and (item := self.take(*_ITEMS)):
                right: Test | Sum = {(): Fraction(_ITEMS[item])}
            else:
                right = self.sum()
            tests.append(self.compare(_added(self.as_sum(left), self.as_sum(right), -1), operator))
            left = right
        return Logic("and", tuple(tests)) if tests else left

    def coin(self) -> Coin:
        chance = self.as_sum(self.atom()) if self.peek() == "(" else {(): Fraction(1, 2)}
        if set(chance) - {()} or not 0 <= chance.get((), 0) <= 1:
            self.fail("a coin's chance must be a number from 0 to 1")
        if len(self.coins) == MOST_COINS:
            self.fail(f"the limit is {MOST_COINS} coins")
        self.coins.append(chance.get((), Fraction()))
        return Coin(len(self.coins) - 1)

    def compare(self, difference: Sum, operator: str) -> Compare:
        self.comparisons.append(Compare(difference, operator))
        return self.comparisons[-1]

    def as_test(self, found: Test | Sum) -> Test:
        return self.compare(found, "!=") if isinstance(found, dict) else found

    def as_sum(self, found: Test | Sum) -> Sum:
        return found if isinstance(found, dict) else self.fail("a test stands where a number should")

    def sum(self) -> Test | Sum:
        total = self.product()
        while sign := self.take("+", "-"):
            total = _added(self.as_sum(total), self.as_sum(self.product()), -1 if sign == "-" else 1)
        return total

    def product(self) -> Test | Sum:
        total = self.atom()
        while operator := self.take("*", "/"):
            left, right = self.as_sum(total), self.as_sum(self.atom())
            if operator == "/":
                if set(right) != {()} or not right[()]:
                    self.fail("division must be by a number other than 0")
                right = {(): 1 / right[()]}
            total = {}
            for names, factor in left.items():
                total = _added(total, {tuple(sorted(names + more)): by for more, by in right.items()}, factor)
            if len(total) > MOST_TERMS or any(len(names) > 4 or abs(by) > 1e15 for names, by in total.items()):
                self.fail("this product is too large")
        return total

    def atom(self) -> Test | Sum:
        word = self.peek()
        if self.take("-"):
            return _added({}, self.as_sum(self.nested(self.atom)), -1)
        if self.take("("):
            inner = self.nested(self.test)
            return inner if self.take(")") else self.fail("expected ')'")
        if re.fullmatch(r"[0-9]{0,12}(\.[0-9]{0,15})?", word) and word.strip("."):
            self.at += 1
            return {(): Fraction(word) / (100 if self.take("%") else 1)}
        if not word[:1].isalpha():
            self.fail("expected a number, or a fact such as brains")
        name = fact_name(self.rules, word) or self.fail(unknown("fact", word, facts(self.rules)))
        self.at += 1
        return {(name,): Fraction(1)}


def _added(left: Sum, right: Sum, factor: Fraction | int) -> Sum:
    total = defaultdict(Fraction, left)
    for names, by in right.items():
        total[names] += by * factor
    return {names: by for names, by in total.items() if by}
