"""The optimizers' compiled rules, for a step loop that runs in Python."""

from engine.arrays import Floats
from engine.compiled.jit import kernel
from engine.optimizers.rules import follow_rule
from engine.optimizers.schedules import clip, share_of_rate
from engine.optimizers.update import Rule


@kernel
def take_step(rule: Rule, step: int, w: Floats, g: Floats, memory: Floats) -> None:
    """Move the weights w by the gradient g, which is clipped in place."""
    if rule.clip:
        clip(g, rule.clip)
    follow_rule(rule.method, rule.tuning, rule.rate, share_of_rate(rule.timetable, step), step, w, g, memory)
