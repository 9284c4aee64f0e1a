"""How much a Boltzmann machine may ask for. docs/boltzmann.md lists the same numbers for users."""

MAX_PATTERNS = 20_000
MAX_LAYER_UNITS = 1024
MAX_PATTERN_CELLS = 4_000_000  # patterns × units in the widest layer that serves as data
MAX_STACKED = 4  # hidden layers
MAX_GENERAL_UNITS = 12  # visible and hidden, since every state is listed
MAX_EXACT_TERMS = 4_194_304  # states of a restricted machine's smaller layer × units of its larger one
MAX_SWEEPS = 1000  # in one update
MAX_BATCH = 1000
MAX_UPDATE_WORK = 2_000_000_000  # weights × batch size × sweeps: one update, which cannot be interrupted
MAX_SECONDS = 3600  # of a whole run, as estimated from its sizes
