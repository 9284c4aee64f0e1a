"""The uploads that a sweep's cells need. Of a table, only the columns that some cell uses go to the workers."""

from dataclasses import dataclass, field, replace
from typing import Any

from engine.experiment import Experiment, prepare
from engine.spec.data import UploadData
from engine.spec.run import RunSpec
from engine.supplies import Loan, Supplies
from engine.tables.sheet import Sheet

CHOICES = ("target", "features", "task")


@dataclass(frozen=True)
class Provisions:
    supplies: Supplies
    # Indexes and defaults refer to the whole table, so this keeps the names that each choice of columns came to.
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        uploads = (each.table if isinstance(each, Loan) else each for each in self.supplies.values())
        return sum(getattr(upload, "nbytes", 0) for upload in uploads)

    def prepare(self, spec: RunSpec) -> Experiment:
        data = getattr(spec, "data", None)
        if not isinstance(data, UploadData) or not isinstance(self.supplies.get(data.id), Sheet):
            return prepare(spec, self.supplies)
        asked = repr([getattr(data, name) for name in CHOICES])
        named = data.model_copy(update=self.choices.get(asked))
        experiment = prepare(spec.model_copy(update={"data": named}), self.supplies)
        self.choices[asked] = dict(experiment.spec)["data"].model_dump(include=set(CHOICES))
        return experiment

    def narrowed(self) -> Provisions:
        """For the specs that have been prepared so far."""
        used = {name for choice in self.choices.values() for name in (choice["target"], *choice["features"])}

        def narrow(upload: Any) -> Any:
            if not (used and isinstance(upload, Sheet)):
                return upload
            return replace(upload, columns=[column for column in upload.columns if column.name in used])

        return Provisions({upload_id: narrow(upload) for upload_id, upload in self.supplies.items()}, self.choices)
