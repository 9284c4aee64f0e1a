"""Generative pre-training. Each hidden layer in turn learns, as a restricted machine and without labels, to model the
activities of the layer below. Then the same weights, as a network of sigmoid units, descend on the few labelled rows.

The weights are the network's. After them the vector has each layer's visible biases, and then its chains.
"""

import numpy as np

from engine.arrays import Floats, Integers
from engine.boltzmann import restricted
from engine.boltzmann.contrastive import Trainer
from engine.boltzmann.gibbs import Restricted
from engine.boltzmann.learner import WATCHED_ROWS, BoltzmannLearner, spaced
from engine.data.table import TEST, TRAINING, Table
from engine.defaults import with_model_defaults
from engine.experiment import Experiment
from engine.learners.learner import Position
from engine.learners.on_network import NetworkDescent
from engine.limits import MAX_STEPS
from engine.network.layout import parameters
from engine.randomness import Stream, generator
from engine.spec.boltzmann import BoltzmannSpec
from engine.spec.network import NetworkSpec


def labelled_rows(table: Table, parts: Integers, count: int, seed: int) -> Integers:
    """Training rows that keep their labels. The classes take turns, and more labels include the fewer."""
    rows = generator(seed, Stream.DIRECTIONS).permutation(np.flatnonzero(parts == TRAINING))
    turns, classes = np.zeros(len(rows)), table.y[rows, 0]
    for label in np.unique(classes):
        turns[classes == label] = np.arange(np.sum(classes == label))
    return rows[turns.argsort(kind="stable")[:count]]


def classifier(spec: BoltzmannSpec, table: Table, parts: Integers, start: Floats) -> NetworkDescent:
    """An ordinary run of the kind `network`, from which the unlabelled rows are withheld."""
    tuning = spec.fine_tuning
    network = NetworkSpec.model_validate(
        {
            "seed": spec.seed,
            "data": {"scale": "none", "scale_target": "none"},
            "model": {"hidden": spec.model.hidden, "activation": "sigmoid", "output": "softmax"},
            "optimizer": {"learning_rate": tuning.learning_rate},
            "penalty": {"l2": tuning.l2},
            "batch_size": spec.batch_size,
            "stop": {"steps": MAX_STEPS},
        }
    )
    visible = np.where(parts == TRAINING, TEST, parts)
    visible[labelled_rows(table, parts, tuning.labels or 0, spec.data.seed or 0)] = TRAINING
    learner = Experiment(with_model_defaults(network, table, visible), table, visible, start).learner
    assert isinstance(learner, NetworkDescent)
    return learner


class Stack(BoltzmannLearner):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        assert experiment.table
        spec, sizes = self.spec, [self.visible, *self.hidden]
        self.network = classifier(spec, experiment.table, experiment.parts, experiment.start)
        self.trainers = [
            Trainer(spec, len(self.patterns), sizes[k], sizes[k + 1], spec.seed + k) for k in range(len(self.hidden))
        ]
        self.each = spec.pretraining.steps or 0
        self.tuning_from = self.each * len(self.hidden)
        self._plan_end(-(-self.network.rows // (spec.batch_size or 1)), self.tuning_from)
        stages = self.each * np.arange(len(sizes))
        early = self.tuning_from + 2 ** np.arange(2, 10)  # Most of what fine-tuning does, it does at once.
        self.landmarks = np.union1d(stages, early).clip(max=self.last_step).tolist()
        self.cuts = np.cumsum([self.size, *sizes[:-1], *(trainer.chain_size for trainer in self.trainers)])
        self.watched = spaced(self.patterns, WATCHED_ROWS)
        self._data: tuple[bytes, Floats] = (b"", self.patterns)
        self.step_effort = max(self.network.step_effort, *(trainer.effort for trainer in self.trainers if self.each), 0)
        self.observe_effort = (
            200_000 + self.network.observe_effort + len(self.watched) * (self.size / 10 + 8 * sum(sizes))
        )
        self.nbytes += self.network.nbytes + 8 * len(self.patterns) * max(sizes[:-1])

    def start(self) -> Position:
        vector = np.concatenate([self.first_weights, np.zeros(self.cuts[-1] - self.size)])
        self.machine(vector, 0).a[:] = restricted.log_odds(self.patterns)
        return Position(0, vector, np.zeros(0))

    def machine(self, vector: Floats, layer: int) -> Restricted:
        """A hidden layer and the layer below it, as views of the vector."""
        W, b = parameters(self.network.model.layers[layer], vector)
        return Restricted(W, b, vector[self.cuts[layer] : self.cuts[layer + 1]])

    def below(self, vector: Floats, layer: int, patterns: Floats) -> Floats:
        """What this layer is shown for these patterns."""
        for lower in range(layer):
            patterns = restricted.hidden_chances(self.machine(vector, lower), patterns)
        return patterns

    def _data_for(self, vector: Floats, layer: int) -> Floats:
        """The lower layers stand still while this one learns, so their activities are kept."""
        lower, known = vector[: self.network.model.layers[layer].first_weight].tobytes(), self._data
        if known[0] != lower:
            self._data = known = (lower, self.below(vector, layer, self.patterns))
        return known[1]

    def learn(self, vector: Floats, first: int, last: int) -> None:
        chains = np.split(vector, self.cuts)[1 + len(self.trainers) :]
        for layer, trainer in enumerate(self.trainers):
            begin, end = max(0, first - layer * self.each), min(self.each, last - layer * self.each)
            if begin < end:
                trainer.train(self.machine(vector, layer), chains[layer], self._data_for(vector, layer), begin, end)
        begin, end = max(0, first - self.tuning_from), last - self.tuning_from
        if begin < end:
            vector[: self.size] = self.network.replay(begin, vector[: self.size], np.array([end]))[0]

    def reconstruct(self, vector: Floats, patterns: Floats, layers: int) -> Floats:
        """Up through this many layers and down again."""
        return self.downward(vector, self.below(vector, layers, patterns), layers)

    def downward(self, vector: Floats, activities: Floats, layers: int) -> Floats:
        for layer in reversed(range(layers)):
            activities = restricted.visible_chances(self.machine(vector, layer), activities)
        return activities

    def layers_begun(self, step: int) -> int:
        """How many layers have had some pre-training by this step. At least the first counts."""
        return int(np.clip(-(-step // self.each), 1, len(self.hidden))) if self.each else len(self.hidden)

    def measure(self, step: int, vector: Floats) -> dict[str, float]:
        found = self.network.observe(np.array([max(0, step - self.tuning_from)]), vector[None, : self.size])
        metrics = {name: float(found[name][0]) for name in found if name.endswith(("_loss", "_accuracy"))}
        again = self.reconstruct(vector, self.watched, self.layers_begun(step))
        return {**metrics, "train_reconstruction": float(np.mean((self.watched - again) ** 2))}
