"""
Workbooks. A small one can unfold to any size, and the library that reads them ends its process when memory runs out.
So a process of its own, `worksheet.py`, turns the sheet into tab-separated text.
"""

import io
import json
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError, require
from engine.tables.limits import MAX_UNPACKED_BYTES, MAX_WORKBOOK_SECONDS, check_members
from engine.tables.options import Reading

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TOO_LARGE = "the workbook unfolds to more than can be read. Look for cells far from the table, or save it as CSV"


@dataclass(frozen=True)
class Worksheet:
    text: str  # line n is the sheet's row n
    name: str
    decimal: str
    all_names: list[str]  # of the sheets that hold anything


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def _check_unpacked_size(content: bytes) -> None:
    check_members(archive := io.BytesIO(content))
    try:
        size = sum(entry.file_size for entry in zipfile.ZipFile(archive).infolist())
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise InputError("file", "the workbook is damaged or incomplete. Save it again") from None
    message = f"the workbook unpacks to {size // 2**20:,} MiB, and the limit is {MAX_UNPACKED_BYTES // 2**20} MiB"
    require(size <= MAX_UNPACKED_BYTES, "file", message)


def read_worksheet(content: bytes, reading: Reading) -> Worksheet:
    if content.startswith(ZIP):
        _check_unpacked_size(content)
    wishes = json.dumps([reading.worksheet, reading.decimal]).encode()
    command = [sys.executable, "-m", "engine.tables.worksheet"]
    try:
        done = subprocess.run(
            command,
            input=wishes + b"\n" + content,
            capture_output=True,
            cwd=Path(__file__).parents[2],
            timeout=MAX_WORKBOOK_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InputError("file", TOO_LARGE) from None
    require(done.returncode == 0, "file", TOO_LARGE)
    text, _, last_line = done.stdout.decode().rpartition("\n")
    facts = json.loads(last_line)
    if "refusal" in facts:
        raise InputError(*facts["refusal"])
    return Worksheet(text, **facts)
