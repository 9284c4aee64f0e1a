"""The long-lived parts of a server, as the routes get them."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from fastapi import Depends, Request
from sqlalchemy import Connection

from app.access.visitors import visitor
from app.recordings import Recordings
from app.settings import Settings
from app.store import owners, runs
from app.store.database import Database
from app.supplier import Supplier
from app.uploads import Uploads
from app.work.supervisor import Supervisor
from app.work.sweeper import Sweeper
from app.work.threads import Threads
from engine.allowance import allowance
from engine.experiment import Experiment, prepare
from engine.spec.run import RunSpec
from engine.training import Slice, begin


class Services:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings, self.database = settings, database
        self.supervisor = Supervisor(database, settings)
        self.threads = Threads()
        self.joined = database.transact(owners.joined)
        self.uploads = Uploads(database)
        self.supplier = Supplier(database, self.uploads)
        self.recordings = Recordings(database, self.supplier)
        self.sweeper = Sweeper(self.supervisor, self.supplier)

    async def compute[Result](self, work: Callable[[], Result]) -> Result:
        """Use the engine from a thread, on one allowance. Overflow there becomes null, or a diverged run."""
        await self.supervisor.ready.wait()
        with self.supervisor.foreground.working():
            return await self.threads.do(visitor.get(), allowance()(np.errstate(all="ignore")(work)))

    async def start_runs(
        self, owner: str, specs: list[RunSpec], saved: bool = True, parent_id: str | None = None
    ) -> list[str]:
        """All of them or, if one is refused, none. Once this returns they are on the disk."""

        def add(connection: Connection) -> list[str]:
            return [runs.add(connection, owner, experiment, first, saved, parent_id) for experiment, first in begun]

        with self.supervisor.workload.admitting(owner, len(specs)):
            begun = await self.compute(lambda: [self._begin(spec, owner) for spec in specs])
            run_ids = await self.database.write(add)
            for run_id, (experiment, first) in zip(run_ids, begun, strict=True):
                self.supervisor.start(run_id, owner, (experiment, first.state))
        return run_ids

    def _begin(self, spec: RunSpec, owner: str) -> tuple[Experiment, Slice]:
        experiment = prepare(spec, self.supplier.grant(spec, owner).fetch())
        _ = experiment.schedule  # planned here, off the event loop
        return experiment, begin(experiment)


async def _services(request: Request) -> Services:
    return request.app.state.services


ServicesDep = Annotated[Services, Depends(_services)]
