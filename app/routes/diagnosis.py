"""Why a run went wrong, and a fix that has been tried."""

from typing import Any

import orjson
from fastapi import APIRouter, Response
from pydantic import BaseModel

from app.routes.answers import json_answer
from app.routes.previews import OneRun
from app.services import Services, ServicesDep
from engine.diagnosis.findings import Finding, diagnose

router = APIRouter(tags=["Diagnosis"])


class Diagnosis(BaseModel):
    findings: list[Finding]


async def _diagnosis(services: Services, run: Any) -> Response:
    def answer() -> Response:
        recording = services.recordings.of(run)
        findings = recording.remember("diagnosis", lambda: {"findings": [_plain(each) for each in diagnose(recording)]})
        return json_answer(findings)

    return await services.compute(answer)


def _plain(finding: Finding) -> dict[str, Any]:
    return {**vars(finding), "fix": finding.fix and orjson.Fragment(finding.fix.model_dump_json())}


@router.get("/runs/{run_id}/diagnosis", response_model=Diagnosis)
async def read_diagnosis(run_id: str, services: ServicesDep) -> Response:
    """Each cause that holds the run back. A `fix` is a whole spec that was trained and did better."""
    return await _diagnosis(services, run_id)


@router.post("/preview/diagnosis", response_model=Diagnosis)
async def preview_diagnosis(body: OneRun, services: ServicesDep) -> Response:
    """The same for a run's id, or for a spec as far as a preview trains it."""
    return await _diagnosis(services, body.run)
