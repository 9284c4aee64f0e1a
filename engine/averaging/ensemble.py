"""Model averaging: networks that overfit in different ways err in different places, and in their mean that cancels.

The vector holds one member's after another. The first member is the run as it would be without the others.
"""

from copy import copy
from dataclasses import replace

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.averaging.committee import CommitteeDescent
from engine.data.prepared import PreparedData
from engine.errors import at_most
from engine.learners.learner import Position
from engine.learners.on_network import NetworkDescent
from engine.limits import MAX_CELLS, MAX_WEIGHTS
from engine.network.dense import Dense
from engine.network.passes import Examples
from engine.network.starts import draw_weights
from engine.randomness import Stream, generator
from engine.spec.network import NetworkSpec

SEEDS_APART = 1_000_003  # so that ensembles with neighbouring seeds share no members


def resampled(data: PreparedData, seed: int) -> PreparedData:
    """As many training rows again, drawn with replacement. About 37% of the rows are left out."""
    drawn = generator(seed, Stream.SPLIT).integers(len(data.training_rows), size=len(data.training_rows))
    other = copy(data)
    other.training = Examples(data.training.inputs[drawn], data.training.targets[drawn])
    return other


class EnsembleDescent(CommitteeDescent):
    def __init__(self, spec: NetworkSpec, data: PreparedData, model: Dense, start: Floats) -> None:
        assert spec.ensemble
        self.count, bootstrap = spec.ensemble.members, spec.ensemble.over == "bootstrap"
        at_most(self.count * model.size, MAX_WEIGHTS, "ensemble.members", "members × weights")
        copied = bootstrap * (self.count - 1) * (data.training.inputs.size + data.training.targets.size)
        at_most(copied, MAX_CELLS, "ensemble.members", "the numbers in the resampled rows")
        super().__init__(spec, data, model, start)
        self.observed, self.nbytes = self.count * self.core, self.nbytes + 8 * copied
        self._count_members(2 * self.count)  # The mean is measured, and so is each member.
        self.members = [NetworkDescent(spec.alone, data, model, start)]
        edits = [edit.without_weights for edit in spec.edits]
        for k in range(1, self.count):
            seed = (spec.seed + k * SEEDS_APART) % 2**32
            own = spec.alone.model_copy(update={"seed": seed, "edits": edits})
            drawn = draw_weights(model.layers, spec.model.init, spec.model.init_scale, seed)
            self.members.append(NetworkDescent(own, resampled(data, seed) if bootstrap else data, model, drawn))

    @property
    def passes_per_update(self) -> float:
        return self.count * super().passes_per_update

    @property
    def solving_effort(self) -> int:
        return self.count * super().solving_effort

    def checking_effort(self) -> float:
        return self.count * super().checking_effort() + 80_000

    @property
    def weight_places(self) -> Integers:
        return np.add.outer(self.core * np.arange(self.count), np.arange(self.size)).ravel()

    def committee(self, vector: Floats) -> Floats:
        return vector[: self.observed].reshape(self.count, -1)[:, : self.size].copy()

    def _start(self) -> Position:
        return replace(super()._start(), vector=np.concatenate([member.start().vector for member in self.members]))

    def _descend(self, step: int, vector: Floats, stops: Integers, path: Floats, watch: Floats) -> int:
        own_path = np.empty((len(stops), self.core))
        for k, member in enumerate(self.members):
            own = slice(k * self.core, (k + 1) * self.core)
            member._descend(step, vector[own], stops, own_path, watch)
            path[: len(stops), own] = own_path
        return 0

    def _measure(self, steps: Integers, path: Floats) -> Arrays:
        """Also the members' own losses, on average. A convex loss of their mean is never higher."""
        metrics, members = super()._measure(steps, path), np.vstack([self.committee(vector) for vector in path])
        for part, examples in self.measured_parts:
            losses = self.model.measure(examples, members)[0].reshape(len(path), -1)
            metrics[f"members_{part}_loss"] = self.data.loss_scale * losses.mean(axis=1)
        return metrics

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        """Averaged probabilities would hide one member's blow-up."""
        verdicts = super().verdicts(steps, path, metrics)
        verdicts["diverged"] |= metrics["members_train_loss"] > self.ceiling
        return verdicts
