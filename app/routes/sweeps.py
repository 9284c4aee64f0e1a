"""Sweeps."""

from fastapi import APIRouter

router = APIRouter(tags=["Sweeps"])
