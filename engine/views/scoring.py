"""How good a network's predictions are, and where they go wrong."""

from typing import Any

PARTS: dict[str, Any] = {}
VIEWS: dict[str, Any] = {}
