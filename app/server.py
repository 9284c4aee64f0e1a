"""The FastAPI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from app import errors
from app.access.admission import Admission
from app.access.guards import Guards
from app.bodies import ValueLimit
from app.routes import (
    animations,
    assets,
    datasets,
    diagnosis,
    document,
    embeds,
    events,
    exports,
    inspection,
    lessons,
    owners,
    pages,
    previews,
    runs,
    scoring,
    shares,
    sweeps,
    system,
)
from app.services import Services
from app.settings import MAX_BODY_BYTES
from app.work.memory import keep_returning_memory


def create_app(services: Services) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        supervising = asyncio.create_task(services.supervisor.serve())
        sweeping = asyncio.create_task(services.sweeper.serve())
        compressing = asyncio.create_task(asyncio.to_thread(assets.compressed, "plotly.js"))
        trimming = asyncio.create_task(keep_returning_memory())
        yield
        for task in (trimming, sweeping, supervising):
            task.cancel()
        await asyncio.wait([trimming, sweeping, supervising, compressing])

    app = FastAPI(
        title="Ravine",
        summary="Train small neural networks, and look at their error surfaces.",
        version=version("ravine"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    if services.settings.is_shared:
        app.add_middleware(ValueLimit)
    app.add_middleware(Admission, services=services)
    app.add_middleware(Guards, settings=services.settings)
    errors.install(app)
    document.install(app)
    assets.install(app)
    for module in (
        exports,
        animations,
        runs,
        events,
        inspection,
        scoring,
        previews,
        diagnosis,
        datasets,
        sweeps,
        shares,
        owners,
        lessons,
        system,
    ):
        app.include_router(module.router, prefix="/api/v1")
    app.include_router(pages.router)
    app.include_router(lessons.pages)
    app.include_router(embeds.router)
    return app
