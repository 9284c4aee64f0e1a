"""Pages for other sites to frame."""

from fastapi import APIRouter

router = APIRouter(include_in_schema=False)
