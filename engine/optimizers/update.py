"""One update: get a gradient, by backpropagation or by perturbation, and hand it to the chosen optimizer."""

from typing import NamedTuple

from engine.arrays import Floats, Integers
from engine.compiled.jit import pasted, separate
from engine.compiled.references import by_reference
from engine.network import penalties
from engine.network.dropout import renew_masks
from engine.network.penalties import Penalty
from engine.optimizers import searches
from engine.optimizers.catalog import Method, Tuning
from engine.optimizers.perturbation import perturb_activities, perturb_weights
from engine.optimizers.problem import Problem, find_gradient
from engine.optimizers.rules import follow_rule
from engine.optimizers.schedules import Timetable, clip, share_of_rate
from engine.randomness import key_of, normal_at


class Rule(NamedTuple):
    """How to step. An edit in mid-run starts a new rule."""

    method: int
    rate: float
    tuning: Tuning
    timetable: Timetable
    clip: float  # the longest gradient, or 0 for no limit
    noise: float  # the deviation of what is added to a typed surface's gradient
    batch: int
    shuffle: bool
    seed: int
    penalty: Penalty


@pasted
def update(problem: Problem, rule: Rule, step: int, batch: Integers, w: Floats, memory: Floats, room: Floats) -> None:
    g, share = problem.gradients[0], share_of_rate(rule.timetable, step)
    renew_masks(problem.sheet.dropout, step)
    if rule.method >= Method.perturb_weight:
        estimate_gradient(by_reference(problem), by_reference(rule), step, batch, w)
    else:
        find_gradient(problem, batch, w)
    if rule.noise:
        for k in range(len(g)):
            g[k] += rule.noise * normal_at(key_of(rule.seed, step), k)
    if rule.clip:
        clip(g, rule.clip)
    if Method.bold_driver <= rule.method <= Method.newton:
        search(by_reference(problem), by_reference(rule), share, batch, w, memory, room)
    else:
        follow_rule(rule.method, rule.tuning, rule.rate, share, step, w, g, memory)
        penalties.shrink(share * rule.rate * rule.penalty.l1, problem.network.layers, w)


@separate
def estimate_gradient(problem: Problem, rule: Rule, step: int, batch: Integers, w: Floats) -> None:
    size, key = rule.tuning.perturbation, key_of(~rule.seed, step)
    if rule.method == Method.perturb_activity and not len(problem.tape.operations):
        perturb_activities(problem, batch, w, size, key)
    else:
        perturb_weights(problem, batch, w, size, key, rule.method == Method.perturb_weight)


@separate
def search(
    problem: Problem, rule: Rule, share: float, batch: Integers, w: Floats, memory: Floats, room: Floats
) -> None:
    g, n = problem.gradients[0], len(w)
    if rule.method == Method.bold_driver:
        searches.bold_driver(problem, batch, w, g, share * rule.rate, memory[:n], rule.tuning)
    elif rule.method == Method.newton:
        searches.newton_direction(problem, batch, w, rule.tuning.damping, room)
        searches.step_if_lower(problem, batch, w, share * rule.rate, room[-1])
    else:
        if rule.method == Method.conjugate_gradient:
            direction = memory[n : 2 * n]
            searches.conjugate(g, memory[2 * n : 3 * n], direction)
        else:
            direction = g
            searches.move(g, -2.0, g, direction)
        t = searches.bottom_of_cut(problem, batch, w, direction, memory[0] if memory[0] else rule.rate)
        searches.move(w, share * t, direction, w)
        memory[:n] = t
