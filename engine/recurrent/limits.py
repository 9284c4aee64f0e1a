"""How much a recurrent run may ask for. docs/rnn.md lists the same numbers for users."""

MAX_TEXT = 500_000  # characters
MIN_TEXT = 20
MAX_SYMBOLS = 1000
MAX_LENGTH = 250  # of a text's sequences, a delay, or a number's bits
MAX_SEQUENCES = 5000  # that a task generates
MAX_STATE_UNITS = 256
MAX_PROMPT = 500
MAX_SAMPLE = 2000
