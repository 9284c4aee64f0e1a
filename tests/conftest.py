import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `ravine` sets it, so that this process rounds as the server does

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.serving import Server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running
        assert "Traceback" not in running.output, running.output
