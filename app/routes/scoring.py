"""Predictions, baselines and the sealed test."""

from fastapi import APIRouter

router = APIRouter(tags=["Scoring"])
