"""A terminal would obey the control characters in somebody's spec or table."""

import re

CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def harmless(text: object) -> str:
    """With escapes in their place, which JSON reads back."""
    return CONTROLS.sub(lambda sign: f"\\u{ord(sign[0]):04x}", str(text))
