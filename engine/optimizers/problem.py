"""All that an optimizer may ask of a model: the value and the gradient on the batch in hand."""

from typing import NamedTuple

from engine.arrays import Floats, Integers
from engine.compiled.jit import pasted, separate
from engine.compiled.lanes import as_matrix
from engine.function.tape import GRADIENT, Tape, differentiate
from engine.network import penalties
from engine.network.layout import Worksheet
from engine.network.passes import Examples, Network, batch_gradient, measure
from engine.network.penalties import Penalty


class Problem(NamedTuple):
    """A network on its examples or, if the tape is not empty, a typed expression. One compiled loop serves both."""

    network: Network
    examples: Examples
    penalty: Penalty
    sheet: Worksheet
    tape: Tape
    gradients: Floats  # The first row receives the gradient. The second is scratch.
    tally: Floats  # a row of scratch, then the count of examples that have gone forward


@pasted
def find_gradient(problem: Problem, batch: Integers, weights: Floats) -> None:
    if len(problem.tape.operations):
        differentiate(problem.tape, weights)
        for k in range(len(weights)):
            problem.gradients[0, k] = problem.tape.jets[-1, GRADIENT + k]
    else:
        batch_gradient(problem.network, problem.examples, batch, weights, problem.sheet, problem.gradients)
        penalties.add_slopes(problem.penalty, problem.network.layers, weights, problem.gradients[0])
    problem.tally[1, 0] += len(batch)


@separate
def value_at(problem: Problem, batch: Integers, weights: Floats) -> float:
    problem.tally[1, 0] += len(batch)
    if len(problem.tape.operations):
        differentiate(problem.tape, weights)
        return problem.tape.jets[-1, 0]
    problem.tally[0, 0] = 0
    point = as_matrix(weights, 1, len(weights))
    measure(problem.network, problem.examples, batch, point, problem.sheet, problem.tally)
    return problem.tally[0, 0] / len(batch) + penalties.total_cost(problem.penalty, problem.network.layers, weights)
