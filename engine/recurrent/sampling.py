"""Writing: the net draws a symbol from its own beliefs, and reads that as its next input."""

import numpy as np

from engine.arrays import Floats
from engine.recurrent.net import RecurrentNet, predict


def write(shape: RecurrentNet, weights: Floats, prompt: list[int], temperature: float, draws: Floats) -> list[int]:
    """A symbol for each of the draws, which lie between 0 and 1. The prompt may not be empty."""
    net, sheet, written = shape.named(weights), shape.sheet(np.zeros((1, 1), dtype=np.int64)), []

    def read(symbol: int) -> None:
        sheet.inputs[0, 0] = symbol
        predict(net, sheet)
        sheet.states[0] = sheet.states[1]

    for symbol in prompt:
        read(symbol)
    for draw in draws.tolist():
        written.append(choose(sheet.beliefs[0, :, 0], temperature, draw))
        read(written[-1])
    return written


def choose(beliefs: Floats, temperature: float, draw: float) -> int:
    """With chances in proportion to y^(1/T), which is the softmax of z/T."""
    best = int(beliefs.argmax())
    if temperature == 0:
        return best
    odds = ((beliefs / beliefs[best]) ** (1 / temperature)).cumsum()
    return min(int(odds.searchsorted(draw * odds[-1], side="right")), len(odds) - 1)
