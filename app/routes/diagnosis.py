"""Why a run went wrong, and a fix that has been tried."""

from typing import Any

import orjson
from fastapi import APIRouter, Response
from pydantic import BaseModel

from app.routes.looking import Look, look
from app.routes.previews import OneRun
from app.services import ServicesDep
from engine.diagnosis.findings import Finding, diagnose
from engine.recording import Recording

router = APIRouter(tags=["Diagnosis"])


class Diagnosis(BaseModel):
    findings: list[Finding]


def _diagnosis(recording: Recording) -> dict[str, Any]:
    return recording.remember("diagnosis", lambda: {"findings": [_plain(each) for each in diagnose(recording)]})


def _plain(finding: Finding) -> dict[str, Any]:
    return {**vars(finding), "fix": finding.fix and orjson.Fragment(finding.fix.model_dump_json())}


@router.get("/runs/{run_id}/diagnosis", response_model=Diagnosis)
async def read_diagnosis(run_id: str, services: ServicesDep) -> Response:
    """Each cause that holds the run back. A `fix` is a whole spec that was trained and did better."""
    return await look(services, [run_id], _diagnosis)


@router.post("/preview/diagnosis", response_model=Diagnosis)
async def preview_diagnosis(body: OneRun, look_as_caller: Look) -> Response:
    """The same for a run's id, or for a spec as far as a preview trains it."""
    return await look_as_caller([body.run], _diagnosis)
