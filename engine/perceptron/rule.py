"""The perceptron's rule: when an example is wrong, add it to the weights, signed by its class.

    if t (w·x) ≤ 0:   w ← w + t x        t is +1 or −1

Only the product t x ever appears, so each example is kept as that one *signed* row. A step is one update.
The learner's vector is the answer (w, or the weights in the pocket), then w itself, then three counters.
"""

from typing import NamedTuple

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, kernel
from engine.randomness import below, key_of, shuffle_rows

# Places from the vector's end: the answer's mistakes (for the pocket), the examples passed, and the next wrong row.
FEWEST, SEEN, WRONG_ROW = -3, -2, -1
NO_ROW = -1
GOING, CONVERGED, CYCLED, OUT_OF_EPOCHS = range(4)
ROUNDING = 1e-12  # of the size of a sum's terms: 0.1 + 0.2 − 0.3 is zero


class Rule(NamedTuple):
    signed: Floats  # t x for each training row, with the bias's input 1 last
    shuffle: bool
    at_random: bool  # correct any one of the mistakes, and not the next
    pocket: bool
    seed: int
    most_seen: float  # the examples in the epochs that it may take
    rounding: Floats  # for each weight, a difference that is none


@inner
def is_wrong(w: Floats, signed_row: Floats) -> bool:
    """An example on the boundary counts as wrong, or zero weights would never move. So does one off it by rounding."""
    agreement = size = 0.0
    for i in range(len(w)):
        agreement += w[i] * signed_row[i]
        size += abs(w[i] * signed_row[i])
    return agreement <= ROUNDING * size


@inner
def mistakes_of(w: Floats, signed: Floats) -> int:
    count = 0
    for row in range(len(signed)):
        count += is_wrong(w, signed[row])
    return count


@inner
def next_mistake(rule: Rule, w: Floats, seen: int, order: Integers) -> tuple[int, int]:
    """Go on through the rows. Returns the examples passed by then, and the wrong row: none after a clean epoch."""
    rows = len(order)
    epoch, first = divmod(seen, rows)
    for _ in range(2 if first else 1):
        if rule.shuffle and first == 0:
            shuffle_rows(order, rule.seed, epoch)
        for place in range(first, rows):
            if is_wrong(w, rule.signed[order[place]]):
                return epoch * rows + place, order[place]
        epoch, first = epoch + 1, 0
    return epoch * rows, NO_ROW


@inner
def random_mistake(rule: Rule, w: Floats, step: int, wrong: Integers) -> tuple[int, int]:
    """The same for a mistake drawn from all of them, which takes an epoch for each update."""
    count = 0
    for row in range(len(wrong)):
        wrong[count] = row
        count += is_wrong(w, rule.signed[row])
    return step * len(wrong), wrong[below(key_of(rule.seed, step), 0, count)] if count else NO_ROW


@kernel
def take_stock(rule: Rule, vector: Floats, step: int, seen: int, order: Integers) -> None:
    """After w has changed: find the next mistake, and keep w as the answer unless the pocket holds better."""
    size = rule.signed.shape[1]
    answer, w = vector[:size], vector[size : 2 * size]
    vector[SEEN], vector[WRONG_ROW] = (
        random_mistake(rule, w, step, order) if rule.at_random else next_mistake(rule, w, seen, order)
    )
    mistakes = mistakes_of(w, rule.signed) if rule.pocket else 0
    if not rule.pocket or mistakes < vector[FEWEST]:
        vector[FEWEST] = mistakes
        for i in range(size):
            answer[i] = w[i]


@inner
def has_returned(rule: Rule, vector: Floats, step: int, earlier: Floats) -> bool:
    """Whether the state is an earlier one: that of the last step that was a power of two (Brent's method).

    In a fixed order the state is w and the next wrong row. In a random one it is w alone: updates that add up to
    nothing already prove that no weights suit all the examples.
    """
    size = rule.signed.shape[1]
    same = rule.shuffle or rule.at_random or vector[WRONG_ROW] == earlier[WRONG_ROW]
    for i in range(size):
        same = same and abs(vector[size + i] - earlier[size + i]) <= rule.rounding[i]
    if step & (step - 1) == 0:
        for i in range(len(vector)):
            earlier[i] = vector[i]
    return same


@inner
def ending_after_update(rule: Rule, vector: Floats, step: int, earlier: Floats, order: Integers) -> int:
    size, row = rule.signed.shape[1], int(vector[WRONG_ROW])
    w = vector[size : 2 * size]
    for i in range(size):
        w[i] += rule.signed[row, i]
    take_stock(rule, vector, step, int(vector[SEEN]) + 1, order)
    if vector[WRONG_ROW] == NO_ROW:
        return CONVERGED
    if len(earlier) and has_returned(rule, vector, step, earlier):
        return CYCLED
    return OUT_OF_EPOCHS if vector[SEEN] >= rule.most_seen else GOING


@kernel
def learn(
    rule: Rule, vector: Floats, step: int, earlier: Floats, order: Integers, steps: Integers, path: Floats
) -> tuple[int, int]:
    """Update through `steps`, and write the vector at each into `path`. Returns how many it reached, and the ending.

    A run that ends on the way writes its last step over the one that it was heading for.
    """
    if rule.shuffle:
        shuffle_rows(order, rule.seed, int(vector[SEEN]) // len(order))
    ending = CONVERGED if vector[WRONG_ROW] == NO_ROW else GOING
    for frame in range(len(steps)):
        while step < steps[frame] and ending == GOING:
            step += 1
            ending = ending_after_update(rule, vector, step, earlier, order)
        steps[frame] = step
        for i in range(len(vector)):
            path[frame, i] = vector[i]
        if ending != GOING:
            return frame + 1, ending
    return len(steps), GOING


@kernel
def count_mistakes(weights: Floats, signed: Floats, counts: Floats) -> None:
    """For each row of weights. It rounds exactly as learning does, which a matrix product would not."""
    for frame in range(len(weights)):
        counts[frame] = mistakes_of(weights[frame], signed)
