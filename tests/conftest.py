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


def pytest_collection_modifyitems(items):
    """Browser tests come last. Playwright holds an event loop from then on, and other tests start their own."""
    items.sort(key=lambda item: "browser" in item.path.parent.name)
