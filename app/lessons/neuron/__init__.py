"""One neuron"""

import numpy as np

from app.lessons.lesson import Changes
from engine.arrays import Floats
from engine.recording import Recording


def other_data(seed: int) -> Changes:
    return {"data.seed": seed}


def hessian(run: Recording) -> Floats:
    """Of a linear neuron without a bias."""
    x = run.network.data.training.inputs
    return x.T @ x / len(x)


def least_squares(run: Recording) -> Floats:
    examples = run.network.data.training
    return np.asarray(np.linalg.lstsq(examples.inputs, examples.targets[:, 0])[0])


def distances(run: Recording) -> Floats:
    """From the best weights, as a share of the distance at the start."""
    away = np.linalg.norm(run.snapshots - least_squares(run), axis=1)
    return np.asarray(away / away[0])


def updates_to_arrive(run: Recording) -> float:
    """Until 99% of the way is gone. Infinite if it never is."""
    return float(min(run.snapshot_steps[distances(run) < 0.01], default=np.inf))
