"""Descent on a window classifier, and what each of its frames measures."""

from engine.arrays import Floats
from engine.learners.on_gradient import GradientDescent
from engine.spec.run import DescentSpec
from engine.words.model import WindowModel
from engine.words.scoring import by_entity, by_word


class WindowDescent(GradientDescent[WindowModel]):
    def __init__(self, spec: DescentSpec, model: WindowModel, rows: int, start: Floats) -> None:
        super().__init__(spec, model, rows, start)
        self.nbytes = model.text.nbytes
        self.picture_effort = model.scoring_effort(len(model.text.measured["validation"]))
        self.observe_effort += model.windows_per_row * self.picture_effort + 300_000

    @property
    def work_per_example(self) -> float:
        """Looking a window up costs something too, and so does each update, which visits every retrained vector."""
        smallest_batch = min(phase.rule.batch for phase in self.phases)
        forward = self.model.windows_per_row * (self.model.dense.size + 1000)
        return forward + (10 * self.size + 100_000) / smallest_batch

    def _metrics(self, weights: Floats) -> dict[str, float]:
        model, text = self.model, self.model.text
        metrics: dict[str, float] = {}
        scores = {part: model.scores(weights, rows) for part, rows in text.measured.items()}
        thresholds = model.thresholds(weights, scores["train"])
        for part, rows in text.measured.items():
            chosen = model.leads(scores[part], thresholds).argmax(axis=1)
            words = by_word(text, rows, chosen)
            metrics |= {
                f"{part}_loss": float(model.losses(weights, rows, scores[part]).mean()),
                f"{part}_precision": words.precision,
                f"{part}_recall": words.recall,
                f"{part}_f1": words.f1,
                f"{part}_entity_f1": by_entity(text, rows, chosen).f1,
            }
        return metrics
