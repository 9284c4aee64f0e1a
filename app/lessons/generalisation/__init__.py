"""Generalisation"""

from typing import Any

from app.lessons.lesson import last
from engine.recording import Recording


def on_moons(title: str, **changes: Any) -> dict[str, Any]:
    """A network with room to memorise its 80 noisy training points, and four times as many held out to judge it by."""
    return {
        "title": title,
        "data": {"name": "moons", "points": 400, "noise": 0.5, "split": [0.2, 0.8, 0]},
        "model": {"hidden": [16, 16]},
        "optimizer": {"name": "adam", "learning_rate": 0.01},
        "batch_size": "full",
        "stop": {"steps": 800},
        **changes,
    }


def held_out(run: Recording) -> float:
    return last(run, "validation_loss")
