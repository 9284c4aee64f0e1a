"""Bytes become text here, for tables and for every other kind of upload."""

import re

import chardet

from engine.errors import InputError, require

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LIKELY_ENCODINGS = (*UNICODE, "cp1252", "cp1250", "cp1251", "gb18030", "big5", "cp932", "cp949")
HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # UTF-7 and Python's escapes can spell one, and JSON cannot


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with \\n for every kind of line end, and the name of its encoding."""
    require(content, "file", "the file is empty")
    if not encoding:
        found = chardet.detect(content, max_bytes=len(content), include_encodings=LIKELY_ENCODINGS, compat_names=False)
        encoding = found["encoding"]
    if not encoding:
        raise InputError("file", "this is neither text nor an Excel workbook. Save the table as CSV or xlsx")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError("encoding", f"line {line:,} is not valid {encoding}. Choose another encoding") from None
    except LookupError, ValueError:
        raise InputError("encoding", f"{encoding!r} is unknown: expected one such as utf-8, cp1252 or gbk") from None
    require(text.isascii() or not HALF_CHARACTER.search(text), "encoding", f"the file is not valid {encoding}")
    return text.removeprefix("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n"), encoding
