"""A network's run: its loss is measured against a model that ignores the inputs."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.data.input_space import MOST_SHOWN, evenly
from engine.diagnosis.case import POOR, Case, Goal
from engine.geometry.curvature import top_of_spectrum
from engine.log import Log
from engine.network.passes import Examples
from engine.recording import Recording
from engine.spec.network import NetworkSpec

SAMPLE_EFFORT = 1e6  # nanoseconds for a pass over the rows on which units and curvature are measured
CLOSED_FORM_WORK = 3e8  # rows × inputs²
TOLERANCE = 0.01  # of λmax


def _up_to_its_best(recording: Recording) -> Recording:
    """A run that went back to its best weights is judged by its way there, as if it had ended with them."""
    log, reason = recording.log, recording.state.stop_reason
    if "best_step" not in log.metrics or reason not in ("patience", "steps", "epochs"):
        return recording
    best = int(log.metrics["best_step"][-1])
    if best == 0:  # It never improved, and the reason lies in what it did instead.
        return recording
    frames, snapshots = np.append(np.flatnonzero(log.steps < best), -1), log.snapshot_steps < best
    shortened = Log(
        np.append(log.steps[frames[:-1]], best),
        {name: column[frames] for name, column in log.metrics.items()},
        log.snapshot_steps[snapshots],
        log.snapshots[snapshots],
        log.memories[snapshots],
    )
    return Recording(recording.experiment, shortened, replace(recording.state, frame_step=best))


class NetworkCase(Case):
    def __init__(self, recording: Recording, spec: NetworkSpec) -> None:
        super().__init__(_up_to_its_best(recording))
        self.hidden: list[int] = recording.network.model.layers.units[:-1].tolist()  # a convolution's filters too
        self.spec, self.model, self.data = spec, recording.network.model, recording.network.data
        self.objective = recording.network.objective_at(self.last_update)

    @cached_property
    def baseline(self) -> float:
        """The loss of the best constant answer."""
        targets = self.data.training.targets
        shares = targets.mean(axis=0)
        if self.spec.loss == "cross_entropy":
            shares = np.append(shares, 1 - shares) if len(shares) == 1 else shares
            loss = -float(np.sum(shares[shares > 0] * np.log(shares[shares > 0])))
        elif self.spec.loss == "hinge":
            loss = self.spec.margin * (len(shares) - 1)
        else:
            loss = 0.5 * self.data.loss_scale * float(targets.var(axis=0).sum())
        return loss if loss > 1e-20 * self.first else self.first

    @cached_property
    def goal(self) -> Goal | None:
        """A linear layer's least-squares optimum, if it is cheap to find."""
        width, quadratic = self.model.inputs + 1, self.objective.quadratic
        if not quadratic or (self.learner.rows + width) * width * max(width, self.model.outputs) > CLOSED_FORM_WORK:
            return None
        optimum, eigenvalues = quadratic.optimum, quadratic.eigenvalues
        value = self.objective.scale * self.objective.values(optimum[None])[0]
        # A flat valley has many optima, and the distance to one of them says nothing.
        way_left = np.linalg.norm(self.end - optimum) / np.linalg.norm(optimum) if eigenvalues[-1] > 0 else 0
        return Goal(float(value), eigenvalues[eigenvalues > 0], float(way_left), exact=True)

    @property
    def floor(self) -> float:
        return self.goal.value if self.goal else 0.0

    @property
    def negligible(self) -> float:
        return POOR * self.floor

    @property
    def stuck(self) -> bool:
        """Whether it did little better than ignoring the inputs."""
        return self.had_time and self.short_of_goal and self.last > 0.7 * self.baseline

    @property
    def preparing_effort(self) -> float:
        table, rows = self.data.table, len(self.data.parts)
        cells = max(table.x.size, rows * self.model.inputs) + table.y.size
        inline = table.x.size + 5 * rows if self.spec.data.source == "inline" else 0
        whitening = 0.5 * cells * min(rows, self.model.inputs) if self.spec.data.scale == "whiten" else 0
        given = inline + len(self.spec.model.weights or [])
        return 1e6 + 15 * cells + 300 * rows + 100 * given + 30 * self.learner.observed + whitening

    @cached_property
    def sample(self) -> Examples:
        """Evenly chosen training rows: all of them in a run of teaching size."""
        count = int(np.clip(64 * SAMPLE_EFFORT / self.model.update_effort(64), 8, MOST_SHOWN))
        rows = evenly(np.arange(self.learner.rows), count)
        return Examples(self.data.training.inputs[rows], self.data.training.targets[rows])

    def top_eigenvalue(self, weights: Floats) -> float:
        if self.goal:
            return float(self.goal.curvatures.max(initial=0))
        sampled = replace(self.objective, examples=self.sample)
        return float(top_of_spectrum(sampled, weights, 1, TOLERANCE).eigenvalues[0])

    @property
    def cautious_rate(self) -> float:
        """Saturated or kinked units hide the curvature, but the size of the inputs still says what is safe."""
        if self.learner.optimizer.rate != "factor":
            return self.usual_rate
        return float(10 * self.usual_rate / (1 + np.mean(np.sum(self.sample.inputs**2, axis=1))))
