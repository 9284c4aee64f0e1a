"""Hand-made features: powers, products and sines of the inputs, written like x1^2*x2 or sin(x1)."""

import re
from collections import Counter
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from engine.arrays import Floats
from engine.errors import at_most, require
from engine.limits import MAX_INPUTS
from engine.spec.data import Preparation

FACTOR = re.compile(r"x(\d+)(?:\^(\d+))?")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def chosen_terms(data: Preparation, inputs: int) -> list[str] | None:
    """The terms that the spec asks for, or None for the inputs as they are."""
    if data.degree > 1:
        require(data.terms is None, "data.degree", "give terms or a degree above 1, not both")
        at_most(comb(inputs + data.degree, inputs) - 1, MAX_INPUTS, "data.degree", "the number of terms")
        return [
            "*".join(f"x{i + 1}^{power}" for i, power in Counter(factors).items())
            for degree in range(1, data.degree + 1)
            for factors in combinations_with_replacement(range(inputs), degree)
        ]
    for term in data.terms or ():
        highest = max(int(index) for index, _ in FACTOR.findall(term))
        require(highest <= inputs, "data.terms", f"{term} needs an input x{highest}, but the data has {inputs}")
    return data.terms


def evaluate(term: str, x: Floats) -> Floats:
    product = np.prod([x[:, int(index) - 1] ** int(power or 1) for index, power in FACTOR.findall(term)], axis=0)
    return np.sin(product) if term.startswith("sin") else product


def spell(term: str, names: list[str]) -> str:
    """The term as it is shown, in the inputs' own names."""

    def factor(match: re.Match[str]) -> str:
        return names[int(match[1]) - 1] + (match[2].translate(SUPERSCRIPTS) if match[2] not in (None, "1") else "")

    return FACTOR.sub(factor, term.replace("*", "·"))
