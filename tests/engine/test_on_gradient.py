"""The loop in Python takes the same steps as the compiled one, given the same gradients."""

import numpy as np
import pytest

from engine.errors import InputError
from engine.experiment import prepare
from engine.geometry.curvature import spectrum
from engine.learners.on_gradient import GRADIENT_OPTIMIZERS, GradientDescent
from engine.spec.run import parse_spec


class Borrowed:
    """A dense network, seen only through its loss and gradient."""

    def __init__(self, learner):
        self.dense, self.examples = learner.model, learner.data.training
        self.size, self.effort, self.measured_rows = learner.size, 1.0, learner.rows
        self.filters, self.gradient_effort = learner.objective_at(0).filters, learner.gradient_effort

    def loss(self, weights):
        return self.dense.measure(self.examples, weights[None])[0][0]

    def gradient(self, weights, rows=None):
        return self.dense.gradient(self.examples, weights, rows)


class BorrowedDescent(GradientDescent):
    def _metrics(self, weights):
        return {"train_loss": self.model.loss(weights)}


def both(name, **more):
    spec = {
        "data": {"name": "xor"},
        "model": {"hidden": [3]},
        "optimizer": {"name": name, "learning_rate": 0.05, "clip": 0.2, "schedule": {"name": "cosine"}},
        "penalty": {"l2": 0.01},
        "batch_size": 3,
        "shuffle": True,
        "stop": {"steps": 200},
        **more,
    }
    compiled = prepare(parse_spec(spec)).learner
    return compiled, BorrowedDescent(compiled.spec, Borrowed(compiled), compiled.rows, compiled.first_weights)


@pytest.mark.parametrize("name", GRADIENT_OPTIMIZERS)
def test_it_follows_the_compiled_loop_through_edits_and_epochs(name):
    edits = [{"step": 7, "set": {"batch_size": 50, "penalty.l2": 0.1}}, {"step": 20, "set": {"model.weights.1": 0.5}}]
    steps = np.array([1, 5, 7, 21, 40])
    expected, found = (each.travel(each.start(), steps).path for each in both(name, edits=edits))
    assert found == pytest.approx(expected, rel=1e-8, abs=1e-12)


def test_it_rests_at_the_same_epoch():
    learners = both("sgd", batch_size="full", stop={"steps": 200, "min_change": 1e-4})
    expected, found = (each.travel(each.start(), np.array([200])) for each in learners)
    assert (found.reason, found.end.step) == ("min_change", expected.end.step)


def test_differences_of_gradients_give_the_exact_curvature():
    exact, found = (spectrum(each.objective_at(0), each.first_weights).eigenvalues for each in both("sgd"))
    assert found == pytest.approx(exact, abs=1e-7)


def test_it_refuses_an_optimizer_that_needs_more_than_the_gradient():
    with pytest.raises(InputError, match="line_search needs more than the gradient"):
        both("line_search")
