"""What cells cost, in nanoseconds by formula, and so which of them are better trained side by side."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.experiment import Experiment
from engine.learners.auto_rate import FEWEST_STEPS, MOST_EFFORT, TRIAL_EFFORT
from engine.learners.learner import Learner
from engine.learners.on_network import NetworkDescent
from engine.spec.run import DescentSpec, RunSpec
from engine.sweeps.abreast.instructions import RUNS
from engine.sweeps.abreast.member import frames_of, team_key
from engine.sweeps.abreast.team import team_step_effort

SLICE_EFFORT = 600e3  # of beginning and ending a slice, for a run or a team
KEPT_BYTES = 32 * 2**20  # of prepared runs, by a worker
RUNGS = 10  # that the rate `auto` usually tries


class Costs(NamedTuple):
    """Of one family."""

    key: Hashable | None  # of its teams
    setting_up: float
    alone: float  # training one of its cells
    abreast: float  # training a whole team


def is_automatic(spec: RunSpec) -> bool:
    return isinstance(spec, DescentSpec) and spec.optimizer.learning_rate == "auto"


def preparing_effort(experiment: Experiment) -> float:
    return 500e3 + 2 * experiment.nbytes + 2 * experiment.learner.observe_effort


def trials_effort(learner: Learner) -> float:
    """Of choosing the rate `auto`."""
    steps = min(learner.last_step, max(FEWEST_STEPS, TRIAL_EFFORT / RUNGS / learner.step_effort))
    return min(MOST_EFFORT, RUNGS * (steps * learner.step_effort + learner.observe_effort + 300e3))


def training_effort(learner: Learner) -> float:
    return learner.last_step * learner.step_effort + len(frames_of(learner)) * learner.observe_effort


def costs_of(experiment: Experiment, automatic: bool) -> Costs:
    learner = experiment.learner
    setting_up = preparing_effort(experiment) + (trials_effort(learner) if automatic else 0)
    key, abreast = team_key(learner), np.inf
    if key and isinstance(learner, NetworkDescent):
        abreast = SLICE_EFFORT + learner.last_step * team_step_effort(learner) + RUNS * learner.observe_effort
        if experiment.nbytes > KEPT_BYTES / RUNS:  # A worker could not keep a team's worth of such families.
            key = object()
    return Costs(key, setting_up, SLICE_EFFORT + training_effort(learner), abreast)


def form_teams(families: Integers, costs: Sequence[Costs]) -> tuple[Integers, Floats]:
    """From each cell's family: the number of the cells that it can share a team with, or −1, and its effort."""
    sizes, peers, teams, efforts = np.bincount(families).tolist(), Counter[Hashable](), [], []
    for size, cost in zip(sizes, costs, strict=True):
        peers[cost.key] += size
    numbers = {key: number for number, key in enumerate(peers)}
    for size, cost in zip(sizes, costs, strict=True):
        abreast = cost.setting_up / size + cost.abreast * -(-peers[cost.key] // RUNS) / peers[cost.key]
        teams.append(numbers[cost.key] if abreast < cost.setting_up + cost.alone else -1)
        efforts.append(min(abreast, cost.setting_up + cost.alone))
    return np.array(teams)[families], np.array(efforts)[families]
