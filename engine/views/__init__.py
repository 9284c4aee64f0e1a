"""The numbers behind each picture, as plain dictionaries of arrays. Drawing them is the page's job."""

from typing import Any

View = dict[str, Any]
