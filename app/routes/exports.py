"""Downloads of a run, and importing one."""

from fastapi import APIRouter

router = APIRouter(tags=["Exports"])
