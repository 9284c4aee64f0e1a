"""One time step of each cell, forward and back, for a whole batch.

Both cells start from the same sums, z = W_in x + W_rec h + b. Every array here has a row for each gate or part of the
state, and along it all the units of all the sequences. A name that begins with d is the loss's gradient in that thing.
"""

from engine.arrays import Floats
from engine.compiled.elementary import sigmoid, tanh
from engine.compiled.jit import inner
from engine.compiled.lanes import LANES, load, store

HIDDEN, MEMORY = range(2)  # the parts of a state, h and c. Only the LSTM has the second.
WRITE, FORGET, CANDIDATE, SHOW = range(4)  # the LSTM's gates i, f, g and o, in PyTorch's order


@inner
def tanh_forward(z: Floats, after: Floats) -> None:
    for k in range(0, z.shape[1], LANES):
        store(after, HIDDEN, k, tanh(load(z, 0, k)))


@inner
def tanh_backward(after: Floats, d_after: Floats, dz: Floats) -> None:
    """The slope 1 − h² is at most 1. With W_rec it multiplies the gradient anew at every step back."""
    for k in range(0, dz.shape[1], LANES):
        h = load(after, HIDDEN, k)
        store(dz, 0, k, load(d_after, HIDDEN, k) * (1.0 - h * h))


@inner
def lstm_forward(z: Floats, before: Floats, after: Floats) -> None:
    """c ← f c + i g and h = o tanh(c). The gates take the place of their sums in z."""
    for k in range(0, z.shape[1], LANES):
        i, f = sigmoid(load(z, WRITE, k)), sigmoid(load(z, FORGET, k))
        g, o = tanh(load(z, CANDIDATE, k)), sigmoid(load(z, SHOW, k))
        c = f * load(before, MEMORY, k) + i * g
        store(after, MEMORY, k, c)
        store(after, HIDDEN, k, o * tanh(c))
        store(z, WRITE, k, i)
        store(z, FORGET, k, f)
        store(z, CANDIDATE, k, g)
        store(z, SHOW, k, o)


@inner
def lstm_backward(gates: Floats, before: Floats, after: Floats, d_after: Floats, dz: Floats) -> None:
    """Adds to dc what reaches it through h, and works out dz."""
    for k in range(0, dz.shape[1], LANES):
        i, f = load(gates, WRITE, k), load(gates, FORGET, k)
        g, o = load(gates, CANDIDATE, k), load(gates, SHOW, k)
        shown, dh = tanh(load(after, MEMORY, k)), load(d_after, HIDDEN, k)
        dc = load(d_after, MEMORY, k) + dh * o * (1.0 - shown * shown)
        store(d_after, MEMORY, k, dc)
        store(dz, WRITE, k, dc * g * i * (1.0 - i))
        store(dz, FORGET, k, dc * load(before, MEMORY, k) * f * (1.0 - f))
        store(dz, CANDIDATE, k, dc * i * (1.0 - g * g))
        store(dz, SHOW, k, dh * shown * o * (1.0 - o))


@inner
def lstm_carry_back(gates: Floats, d_after: Floats, d_before: Floats) -> None:
    """dc goes back through the forget gate alone, past no weight and no slope. While f is near 1, it does not fade."""
    for k in range(0, gates.shape[1], LANES):
        store(d_before, MEMORY, k, load(d_after, MEMORY, k) * load(gates, FORGET, k))
