"""The limits on archives and pictures, and those that need something to be on the server first."""

import io
import zipfile
from collections.abc import Callable
from functools import cache

import httpx
import numpy as np
from PIL import Image

from app.animations import MAX_FRAME_PIXELS, MAX_FRAMES
from app.bodies import values_in
from app.encoding import pack, unpack
from app.exports.limits import MAX_ARRAY_BYTES, MAX_DESCRIPTION_BYTES, MAX_DESCRIPTION_VALUES, MAX_FILE_BYTES
from app.exports.run_file import ARRAYS, DESCRIPTION
from benchmarks.limit_cases import FORM_BYTES, Case, Json, Request, file, form, run
from benchmarks.report import post_run
from benchmarks.uploads import workbook
from engine.tables.limits import MAX_MEMBERS, MAX_SHEET_BYTES, MAX_UNPACKED_BYTES

Members = dict[str, bytes]
SHEET = "xl/worksheets/sheet1.xml"


def _members(content: bytes) -> Members:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(members: Members, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", compression, compresslevel=1) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def _workbook_of_files(count: int) -> Request:
    members = _members(workbook("x,y\n1,2\n3,4"))
    return form("/datasets", _zipped(members | {f"{k}.txt": b"" for k in range(count - len(members))}))


def _with_rows(members: Members, rows: bytes) -> Request:
    sheet = members[SHEET].replace(b"</sheetData>", rows + b"</sheetData>")
    return form("/datasets", _zipped(members | {SHEET: sheet}))


def _workbook_of_size(size: int) -> Request:
    """Rows of 40 numbers, and spaces to make up the size."""
    members = _members(workbook(",".join(f"c{k}" for k in range(40))))
    row = b"<row>" + b"".join(b"<c><v>%.8f</v></c>" % (k / 31) for k in range(40)) + b"</row>"
    rows, rest = divmod(size - sum(map(len, members.values())), len(row))
    return _with_rows(members, row * rows + b" " * rest)


def _workbook_of_text(size: int) -> Request:
    """The header's line takes 4 bytes, and any other 3 more than its text."""
    members = _members(workbook("x,y"))
    row = b'<row><c><v>1</v></c><c t="str"><v>%b</v></c></row>'
    rows, rest = divmod(size - 4, 1000)
    return _with_rows(members, row % (b"a" * (997 + rest)) + row % (b"b" * 997) * (rows - 1))


def _frames(count: int, width: int, height: int) -> Request:
    pictures = [io.BytesIO() for _ in range(count)]
    for k, picture in enumerate(pictures):
        Image.linear_gradient("L").rotate(3 * k).resize((width, height)).save(picture, "PNG", compress_level=1)
    return "/animations", {"files": [("frames", picture.getvalue()) for picture in pictures]}


def _run_file_cases(client: httpx.Client) -> list[Case]:
    """A small run's file, with something added that a reader passes over."""
    members = _members(client.get(f"/runs/{post_run(client, {})['id']}/export/run.ravine").content)

    def importing(changed: Callable[[int], Members]) -> Callable[[int], Request]:
        return lambda size: form("/runs/import", _zipped(members | changed(size)))

    def with_values(count: int) -> Members:
        zeros = b",".join([b"0"] * (count - values_in(members[DESCRIPTION]) - 2))
        return {DESCRIPTION: b'{"unsealed":[%b],%b' % (zeros, members[DESCRIPTION][1:])}  # The later one counts.

    def with_array(size: int) -> Members:
        def packed(spare: int) -> bytes:
            return pack(unpack(members[ARRAYS]) | {"spare": np.zeros(spare, np.uint8)})

        return {ARRAYS: packed(2 * size - len(packed(size)))}

    def of_size(size: int) -> Request:
        rest = size - FORM_BYTES - len(_zipped(members | {"spare": b""}, zipfile.ZIP_STORED))
        return form("/runs/import", _zipped(members | {"spare": bytes(rest)}, zipfile.ZIP_STORED))

    spaced = importing(lambda size: {DESCRIPTION: members[DESCRIPTION].ljust(size)})
    return [
        Case("run file: bytes", MAX_FILE_BYTES, of_size),
        Case("run file: bytes of its arrays", MAX_ARRAY_BYTES, importing(with_array)),
        Case("run file: bytes of its description", MAX_DESCRIPTION_BYTES, spaced),
        Case("run file: values of its description", MAX_DESCRIPTION_VALUES, importing(with_values)),
    ]


def _window_cases(client: httpx.Client) -> list[Case]:
    @cache
    def uploaded(content: str, format: str) -> str:
        path, arguments = file(content, format)
        return client.post(path, **arguments).raise_for_status().json()["id"]

    def window(words: int, dimensions: int, **model: int) -> Request:
        text = "".join(f"w{k} T{k % 2}\n" + "\n" * (k % 10 == 9) for k in range(words))
        vectors = "".join(f"w{k}{f' {k % 7}' * dimensions}\n" for k in range(words))
        data: Json = {"id": uploaded(text, "conll"), "vectors": uploaded(vectors, "glove")}
        return run(kind="window", data=data, model=model)

    return [
        Case("window: words × dimensions of a text", 80_000, lambda n: window(n, 100)),
        Case("window: words × dimensions of a window", 819, lambda n: window(100, n)),
        Case("window: weights × measured words", 997, lambda n: window(30_000, 200, hidden=n)),
    ]


def file_cases(client: httpx.Client) -> list[Case]:
    return [
        Case("frames of an animation", MAX_FRAMES, lambda n: _frames(n, 64, 64)),
        Case("pixels of a frame", MAX_FRAME_PIXELS // 1000, lambda n: _frames(MAX_FRAMES, n, 1000)),
        Case("files in a workbook", MAX_MEMBERS, _workbook_of_files),
        Case("bytes of a workbook, unpacked", MAX_UNPACKED_BYTES, _workbook_of_size),
        Case("bytes of a sheet, as text", MAX_SHEET_BYTES, _workbook_of_text),
        *_run_file_cases(client),
        *_window_cases(client),
    ]
