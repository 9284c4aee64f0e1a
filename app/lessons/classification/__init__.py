"""Classification and words"""

from typing import Any


def tagger(title: str, sentences: int, rate: float, steps: int, **model: Any) -> dict[str, Any]:
    return {
        "kind": "window",
        "title": title,
        "data": {"sentences": sentences},
        "model": {"retrain": False, **model},
        "optimizer": {"name": "adam", "learning_rate": rate},
        "stop": {"steps": steps},
    }
