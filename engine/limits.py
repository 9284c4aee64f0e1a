"""How much a run may ask for. docs/limits.md lists the same numbers for users."""

MAX_MAGNITUDE = 1e50  # of any number in a spec, so that squares of products stay finite
MAX_ROWS = 500_000
MAX_INPUTS = 4096
MAX_OUTPUTS = 1024
MAX_CELLS = 20_000_000  # rows × (inputs + outputs)
MAX_LAYERS = 32
MAX_UNITS = 2048
MAX_WEIGHTS = 2_000_000
MAX_STEPS = 1_000_000_000
MAX_EDITS = 200
MAX_PASS = 10**11  # weights × rows: one look at all the data, which cannot be interrupted
MAX_WORK = 4 * 10**12  # weights × examples seen
MAX_NEWTON_WEIGHTS = 300
MAX_EXPRESSION = 2000  # characters
MAX_NESTING = 50
MAX_EXPONENT = 1000
