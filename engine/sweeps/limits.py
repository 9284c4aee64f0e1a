"""How much a sweep may ask for. docs/sweeps.md lists the same numbers for users.

Times are those of one core, by the engine's formulas for effort and not by a clock.
"""

MAX_SWEEP_CELLS = 50_000
MAX_FIELDS = 12
MAX_SWEEP_HOURS = 100
MAX_CHECKING_SECONDS = 120  # before the sweep is accepted
