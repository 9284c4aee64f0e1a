"""From text such as "3x² + sin(x y)" to a tape. Only what is listed here is accepted.

sum      product (+ product | − product)*
product  signed (* signed | / signed | power)*        two things side by side multiply
signed   − signed | + signed | power
power    atom (^ signed)?                             so −x^2 is −(x^2), and x^2^3 is x^(2^3)
atom     number | x | y | pi | e | (sum) | function(sum) | function(sum, sum)
"""

import re
from dataclasses import dataclass
from math import e, inf, isfinite, log, pi
from typing import NamedTuple, NoReturn

import numpy as np

from engine.errors import InputError
from engine.function.tape import Op, Tape, jets_at, new_tape
from engine.limits import MAX_EXPONENT, MAX_NESTING

CONSTANTS = {"pi": pi, "π": pi, "e": e}
LOG_BASES = {"log10": 10, "log2": 2}
FUNCTIONS = {op.name: op for op in Op if op > Op.power or op in (Op.min, Op.max)}
FUNCTIONS |= {"ln": Op.log, "arcsin": Op.asin, "arccos": Op.acos, "arctan": Op.atan} | dict.fromkeys(LOG_BASES, Op.log)
SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "[": "(", "]": ")"}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
TOKEN = re.compile(rf"{NUMBER}|[xy](?=[xy]*(?![a-z0-9_]))|[a-z_][a-z0-9_]*|[{SUPERSCRIPTS}]+|\*\*|\S", re.IGNORECASE)
NAMING = re.compile(r"\s*[a-wz]\s*(\(\s*x\s*(,\s*y\s*)?\)\s*)?=", re.IGNORECASE)  # "z =" or "f(x, y) ="
END = ""


@dataclass(frozen=True)
class Expression:
    tape: Tape
    uses_y: bool
    is_quadratic: bool


class Term(NamedTuple):
    row: int  # on the tape
    degree: float  # as a polynomial: 0 for a constant, and infinite if it is none


class Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0
        naming = NAMING.match(text)
        found = TOKEN.finditer(text, naming.end() if naming else 0)
        self.tokens = [*((SPELLINGS.get(m[0], m[0].lower()), m.start()) for m in found), (END, len(text))]
        self.operations: list[tuple[int, int, int]] = []
        self.constants: list[float] = []

    @property
    def token(self) -> str:
        return self.tokens[self.at][0]

    def take(self, *accepted: str) -> str:
        """Move past the next token if it is one of these."""
        token = self.token if self.token in accepted else ""
        self.at += bool(token)
        return token

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        place = self.tokens[self.at if at is None else at][1]
        marked = f"{self.text[max(0, place - 20) : place]}▶{self.text[place : place + 20]}"
        raise InputError("expression", f"{problem}, at character {place + 1}: {marked}")

    def emit(self, op: Op, *arguments: Term, constant: float = 0, degree: float = inf) -> Term:
        rows = [term.row for term in arguments] or [0]
        self.operations.append((op, rows[0], rows[-1]))
        self.constants.append(constant)
        is_constant = op not in (Op.x, Op.y) and all(term.degree == 0 for term in arguments)
        return Term(len(self.operations) - 1, 0 if is_constant else degree)

    def value_of_last(self) -> float:
        """Of the constant term that was just emitted. Its own rows are the last ones, and use no others."""
        first = row = len(self.operations) - 1
        while row >= first:
            op, left, _ = self.operations[row]
            first, row = first if op == Op.number else min(first, left), row - 1
        own = [(op, max(0, left - first), max(0, right - first)) for op, left, right in self.operations[first:]]
        return float(jets_at(new_tape(own, self.constants[first:]), np.zeros((1, 2)))[0, 0])

    def sum(self) -> Term:
        left = self.product()
        while sign := self.take("+", "-"):
            right = self.product()
            left = self.emit(Op.add if sign == "+" else Op.subtract, left, right, degree=max(left.degree, right.degree))
        return left

    def product(self) -> Term:
        left = self.signed()
        while (sign := self.take("*", "/")) or self.token == "(" or self.token[:1].isalpha():
            right = self.signed()
            if sign == "/":
                left = self.emit(Op.divide, left, right, degree=inf if right.degree else left.degree)
            else:
                left = self.emit(Op.multiply, left, right, degree=left.degree + right.degree)
        return left

    def signed(self) -> Term:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"nesting may be at most {MAX_NESTING} deep")
        sign = self.take("+", "-")
        term = self.signed() if sign else self.power()
        if sign == "-":
            term = self.emit(Op.multiply, term, self.emit(Op.number, constant=-1), degree=term.degree)
        self.depth -= 1
        return term

    def power(self) -> Term:
        base, at = self.atom(), self.at
        if self.token and self.token[0] in SUPERSCRIPTS:
            digits = self.take(self.token).translate(str.maketrans(SUPERSCRIPTS, "0123456789"))
            exponent = self.emit(Op.number, constant=float(digits))
        elif self.take("^"):
            exponent = self.signed()
        else:
            return base
        if exponent.degree:  # aᵇ = exp(b log a)
            return self.emit(Op.exp, self.emit(Op.multiply, exponent, self.emit(Op.log, base)))
        p = self.value_of_last()
        if not abs(p) <= MAX_EXPONENT:
            self.fail(f"an exponent must be a number from −{MAX_EXPONENT} to {MAX_EXPONENT}", at)
        term = self.emit(Op.power, base, constant=p, degree=base.degree * p if p > 0 and p.is_integer() else inf)
        if term.degree == 0 and not isfinite(self.value_of_last()):
            self.fail("this power is too large, or undefined", at)
        return term

    def atom(self) -> Term:
        token = self.token
        if self.take("("):
            return self.closed(self.sum())
        if self.take("x", "y"):
            return self.emit(Op[token], degree=1)
        if token in CONSTANTS or re.fullmatch(NUMBER, token):
            value = CONSTANTS.get(token) or float(token)
            if not isfinite(value):
                self.fail("this number is too large")
            self.take(token)
            return self.emit(Op.number, constant=value)
        if token in FUNCTIONS:
            return self.call()
        if token[:1].isalpha() or token[:1] == "_":
            self.fail(f"the name is unknown; use x, y, pi, e or one of {', '.join(FUNCTIONS)}")
        return self.fail("expected a number, x, y, a function or an opening bracket")

    def call(self) -> Term:
        name = self.take(self.token)
        if not self.take("("):
            self.fail(f"expected an opening bracket after {name}")
        arguments = [self.sum()]
        if FUNCTIONS[name] < Op.power:
            if not self.take(","):
                self.fail(f"expected a comma, because {name} takes two arguments")
            arguments.append(self.sum())
        term = self.closed(self.emit(FUNCTIONS[name], *arguments))
        return (
            self.emit(Op.divide, term, self.emit(Op.number, constant=log(LOG_BASES[name])))
            if name in LOG_BASES
            else term
        )

    def closed(self, term: Term) -> Term:
        if not self.take(")"):
            self.fail("expected a closing bracket")
        return term


def parse(text: str) -> Expression:
    parser = Parser(text)
    whole = parser.sum()
    if parser.token != END:
        parser.fail("this bracket was never opened" if parser.token == ")" else "expected +, −, *, / or ^")
    uses_y = any(op == Op.y for op, _, _ in parser.operations)
    return Expression(new_tape(parser.operations, parser.constants), uses_y, whole.degree <= 2)
