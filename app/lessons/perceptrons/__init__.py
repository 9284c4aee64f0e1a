"""Perceptrons"""

from app.lessons.lesson import Changes, Runs
from engine.perceptron.examples import SignedExamples
from engine.perceptron.learner import Perceptron
from engine.recording import Recording


def examples_of(run: Recording) -> SignedExamples:
    assert isinstance(run.learner, Perceptron)
    return run.learner.examples


def converges(runs: Runs) -> bool:
    return all(run.state.stop_reason == "converged" for run in runs)


def other_order(seed: int) -> Changes:
    return {"seed": seed, "shuffle": True}
