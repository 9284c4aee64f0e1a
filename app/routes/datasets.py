"""Uploads."""

from fastapi import APIRouter

router = APIRouter(tags=["Uploads"])
