"""What is known exactly about full-batch descent on a quadratic (Goh, Why Momentum Really Works, 2017)."""

import numpy as np

from engine.arrays import Floats


def limit_over_plain(name: str, momentum: float) -> float | None:
    """The method's largest stable rate, as a multiple of 2/λmax. None for methods without such a limit."""
    return {"sgd": 1, "momentum": 1 + momentum, "nesterov": (1 + momentum) / (1 + 2 * momentum)}.get(name)


def best_settings(eigenvalues: Floats) -> dict[str, dict[str, float]] | None:
    """The settings under which the slowest direction's distance shrinks fastest, and its `factor` for each update."""
    curved = eigenvalues[eigenvalues > 0]
    if len(curved) == 0:
        return None
    steep, shallow = float(curved.max()), float(curved.min())
    roots = np.sqrt(steep), np.sqrt(shallow)
    factor = (roots[0] - roots[1]) / (roots[0] + roots[1])
    return {
        "sgd": {"learning_rate": 2 / (steep + shallow), "factor": (steep - shallow) / (steep + shallow)},
        "momentum": {"learning_rate": (2 / (roots[0] + roots[1])) ** 2, "momentum": factor**2, "factor": factor},
    }
