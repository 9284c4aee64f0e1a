"""Optimizers that need only the gradient g. Each moves the weights w, and updates what it remembers."""

import numpy as np

from engine.arrays import Floats
from engine.compiled.jit import inner
from engine.compiled.lanes import where
from engine.optimizers.catalog import Method, Tuning

SMALLEST_STEP, LARGEST_STEP = 1e-6, 50.0  # of Rprop
LOWEST_GAIN, HIGHEST_GAIN = 0.01, 100.0


@inner
def flushed(value: float) -> float:
    """An average that decays for ever would end among the subnormal numbers, on which arithmetic is very slow."""
    return where(abs(value) < 1e-290, 0.0, value)


@inner
def sgd(w: Floats, g: Floats, rate: float) -> None:
    for k in range(len(w)):
        w[k] -= rate * g[k]


@inner
def momentum(w: Floats, g: Floats, rate: float, v: Floats, beta: float) -> None:
    """Gradients that agree add up in the velocity; those that alternate across a ravine cancel."""
    for k in range(len(w)):
        v[k] = flushed(beta * v[k] + g[k])
        w[k] -= rate * v[k]


@inner
def nesterov(w: Floats, g: Floats, rate: float, v: Floats, beta: float) -> None:
    """As momentum, but w is kept one jump ahead, so that the gradient can correct the jump."""
    for k in range(len(w)):
        v[k] = flushed(beta * v[k] + g[k])
        w[k] -= rate * (g[k] + beta * v[k])


@inner
def divide_by_size(w: Floats, g: Floats, rate: float, s: Floats, kept: float, added: float, eps: float) -> None:
    """AdaGrad keeps the sum of all squared gradients in s, and RMSProp a running mean of them."""
    for k in range(len(w)):
        s[k] = flushed(kept * s[k] + added * g[k] * g[k])
        w[k] -= rate * g[k] / (np.sqrt(s[k]) + eps)


@inner
def adam(w: Floats, g: Floats, rate: float, m: Floats, s: Floats, tuning: Tuning, step: int) -> None:
    """Running means of g and g² start at zero, so each is divided by the share of it that has been filled."""
    beta1, beta2 = tuning.beta1, tuning.beta2
    m_hat, root_s_hat = 1 / filled(beta1, step), 1 / np.sqrt(filled(beta2, step))
    for k in range(len(w)):
        m[k] = flushed(beta1 * m[k] + (1 - beta1) * g[k])
        s[k] = flushed(beta2 * s[k] + (1 - beta2) * g[k] * g[k])
        w[k] *= 1 - rate * tuning.weight_decay  # AdamW only
        w[k] -= rate * m_hat * m[k] / (root_s_hat * np.sqrt(s[k]) + tuning.eps)


@inner
def filled(beta: float, step: int) -> float:
    """1 − βᵗ, which rounds to 1 once t (1 − β) is past 40."""
    return 1 - beta ** float(step + 1) if step * (1 - beta) < 40 else 1.0


@inner
def rprop(w: Floats, g: Floats, rate: float, gain: Floats, last: Floats, tuning: Tuning, full_rate: float) -> None:
    """Only the gradient's sign counts. After a flip the weight rests for one update."""
    lowest, highest = SMALLEST_STEP / full_rate, LARGEST_STEP / full_rate
    for k in range(len(w)):
        agreement = g[k] * last[k]
        factor = where(agreement > 0, tuning.grow, where(agreement < 0, tuning.shrink, 1.0))
        gain[k] = min(highest, max(lowest, factor * gain[k]))
        last[k] = where(agreement < 0, 0.0, g[k])
        w[k] -= rate * gain[k] * np.sign(last[k])


@inner
def gains(w: Floats, g: Floats, rate: float, gain: Floats, last: Floats, tuning: Tuning) -> None:
    """Gains rise by adding and fall by multiplying, so under pure noise they hover around 1."""
    for k in range(len(w)):
        agreement = g[k] * last[k]
        raised, lowered = min(HIGHEST_GAIN, gain[k] + (tuning.grow - 1)), max(LOWEST_GAIN, gain[k] * tuning.shrink)
        gain[k] = where(agreement > 0, raised, where(agreement < 0, lowered, gain[k]))
        last[k] = g[k]
        w[k] -= rate * gain[k] * g[k]


@inner
def follow_rule(
    method: int, tuning: Tuning, full_rate: float, share: float, step: int, w: Floats, g: Floats, memory: Floats
) -> None:
    rate, first, second = share * full_rate, memory[: len(w)], memory[len(w) :]
    if method == Method.momentum:
        momentum(w, g, rate, first, tuning.momentum)
    elif method == Method.nesterov:
        nesterov(w, g, rate, first, tuning.momentum)
    elif method == Method.adagrad:
        divide_by_size(w, g, rate, first, 1.0, 1.0, tuning.eps)
    elif method == Method.rmsprop:
        divide_by_size(w, g, rate, first, tuning.alpha, 1 - tuning.alpha, tuning.eps)
    elif Method.adam <= method <= Method.adamw:
        adam(w, g, rate, first, second, tuning, step)
    elif method == Method.rprop:
        rprop(w, g, rate, first, second, tuning, max(full_rate, 1e-100))
    elif method == Method.gains:
        gains(w, g, rate, first, second, tuning)
    else:
        sgd(w, g, rate)
