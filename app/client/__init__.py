"""A client for a Ravine server's API. docs/client.md is its manual."""

from app.client.client import Client, Dataset
from app.client.connection import RavineError
from app.client.run import Run
from app.client.sweep import Sweep

__all__ = ["Client", "Dataset", "RavineError", "Run", "Sweep"]
