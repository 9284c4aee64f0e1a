"""Workbooks, written by openpyxl."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from engine.errors import InputError
from engine.tables import limits, worksheet
from engine.tables.reading import Reading, read_table
from tests.engine.test_tables import said, values

ROWS = [["x", "kind"], [1.234, "a"], [2, "b"], [1e-7, "a"]]
TRUTH = {"x": [1.234, 2, 1e-7], "kind": ["a", "b", "a"]}


def workbook(hidden=(), **sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def with_cells(*chunks):
    """A workbook whose one sheet has this XML for its rows."""
    plain, content = zipfile.ZipFile(io.BytesIO(workbook(data=ROWS))), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in plain.namelist():
            is_sheet = name.endswith("sheet1.xml")
            with archive.open(name, "w") as entry:
                parts = [b"<worksheet><sheetData>", *chunks, b"</sheetData></worksheet>"]
                entry.writelines(parts if is_sheet else [plain.read(name)])
    return content.getvalue()


def test_the_sheet_with_the_data_is_found_and_another_can_be_chosen():
    offset = [[], [None, "Our survey"], [], *([None, *row] for row in ROWS)]
    content = workbook(["old"], notes=[["About"], ["See next"]], empty=[], data=offset, old=ROWS * 3)
    table = read_table(content)
    assert values(table) == TRUTH == values(read_table(content, table.reading))
    assert table.worksheets == ["notes", "data", "old"]
    assert "Skipped 3 lines above" in said(table)
    assert "Read the sheet “data”, and not “notes”, “old”" in said(table)
    assert values(read_table(content, Reading(worksheet="notes"))) == {"About": ["See next"]}
    with pytest.raises(InputError, match="expected “notes”, “data”, “old”"):
        read_table(content, Reading(worksheet="empty"))


def test_cells_of_every_type():
    day = datetime.date(2024, 1, 31)
    rows = [["x", "on", "day", "two\nlines"], [1.234, True, day, '5"\ttall'], ["2,5", False, day, 7], ["#DIV/0!", True]]
    assert values(read_table(workbook(data=rows))) == {
        "x": [1.234, 2.5, None],
        "on": ["True", "False", "True"],
        "day": ["2024-01-31", "2024-01-31", None],
        "two lines": ['5" tall', "7", None],
    }


def test_a_stray_word_is_given_its_row_in_the_sheet():
    assert "“ten” on line 7" in said(read_table(workbook(data=[[], [], *ROWS, ["ten", "a"]])))


def test_what_is_no_workbook_is_refused():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("data.csv", "a,b\n1,2\n")
    for content, cause in (
        (archive.getvalue(), "this is an archive"),
        (workbook(data=ROWS)[:-40], "damaged or incomplete"),
        (workbook(data=[]), "every sheet of the workbook is empty"),
    ):
        with pytest.raises(InputError, match=cause):
            read_table(content)


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    with pytest.raises(InputError, match="the limit is 400 MiB"):
        read_table(with_cells(*[b" " * 2**20] * (limits.MAX_UNPACKED_BYTES // 2**20)))


def test_two_cells_in_far_corners_do_not_take_the_memory():
    corners = b'<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(InputError, match="cells far from the table"):
        read_table(with_cells(corners))


def test_a_sheet_with_too_much_text_is_refused_for_that(monkeypatch):
    content = workbook(data=[["a", "b"], [1, "xyz"]])
    monkeypatch.setattr(worksheet, "MAX_SHEET_BYTES", len("a\tb\n1\txyz\n"))
    assert worksheet._write_sheet(content, None, None)["name"] == "data"
    monkeypatch.setattr(worksheet, "MAX_SHEET_BYTES", worksheet.MAX_SHEET_BYTES - 1)
    with pytest.raises(InputError, match="MiB as text, which is the limit"):
        worksheet._write_sheet(content, None, None)
