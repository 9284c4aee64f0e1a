"""A run's record, or a stretch of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Arrays, Floats, Integers


@dataclass(frozen=True)
class Log:
    steps: Integers
    metrics: Arrays  # a column each, as long as `steps`
    snapshot_steps: Integers  # some of `steps`
    snapshots: Floats  # the weights at those
    memories: Floats  # and the rest of the learner's vector

    @staticmethod
    def join(parts: Sequence[Log]) -> Log:
        return Log(
            np.concatenate([part.steps for part in parts]),
            {name: np.concatenate([part.metrics[name] for part in parts]) for name in parts[0].metrics},
            np.concatenate([part.snapshot_steps for part in parts]),
            np.concatenate([part.snapshots for part in parts]),
            np.concatenate([part.memories for part in parts]),
        )

    def after(self, step: int) -> Log:
        frame, snapshot = (
            np.searchsorted(self.steps, step, "right"),
            np.searchsorted(self.snapshot_steps, step, "right"),
        )
        metrics = {name: column[frame:] for name, column in self.metrics.items()}
        return Log(
            self.steps[frame:],
            metrics,
            self.snapshot_steps[snapshot:],
            self.snapshots[snapshot:],
            self.memories[snapshot:],
        )

    def metrics_at(self, frame: int) -> dict[str, float]:
        return {name: column[frame].item() for name, column in self.metrics.items()}
