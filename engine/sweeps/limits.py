"""How much a sweep may ask for. docs/sweeps.md lists the same numbers for users."""

MAX_SWEEP_CELLS = 50_000
MAX_FIELDS = 12
MAX_SWEEP_EFFORT = 24 * 3600e9  # nanoseconds of one core, by the learners' own formulas
MAX_CHECKING_EFFORT = 60e9  # the part of that which comes before the sweep is accepted
