"""How large an export or import may be. docs/exports.md lists the same numbers for users."""

MAX_FILE_BYTES = 256 * 2**20  # of a run file
MAX_ARRAY_BYTES = 512 * 2**20  # unpacked
MAX_DESCRIPTION_BYTES = 128 * 2**20
MAX_DESCRIPTION_VALUES = 10_000_000
MAX_MOMENTS = 401  # in an offline page
MAX_MOMENT_BYTES = 24 * 2**20  # of their JSON
