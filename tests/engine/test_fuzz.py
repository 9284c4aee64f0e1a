"""Every reader gives a sound result or an InputError, whatever it is given."""

import datetime
import io
import re
import zipfile

import numpy as np
import orjson
import pytest

from app.uploads import read_file
from engine.errors import InputError
from engine.experiment import prepare
from engine.function.presets import PRESETS
from engine.recording import record_whole
from engine.spec.run import parse_spec
from engine.tables.reading import Reading
from engine.views.overview import overview
from tests.engine.test_tables import CLEAN, GERMAN
from tests.engine.test_tables_workbooks import ROWS, workbook
from tests.fuzzing import seeds, showing, spoilt

ODD = [
    *" \t\n\r\0\x0b\x1a\x1c\x85\u00a0\u2028\ufeff\u0301éß²٣７İ😀",
    "\n\n",
    "nan",
    "inf",
    "1e999",
    "-0",
    "1_0",
    "9" * 30,
]
TABLES = [
    CLEAN,
    GERMAN,
    'Report\n\nid;"na\nme";size\n;;m²\n007;"a ""b""";1.234,5\n008;NA;(5)\n009;A;12\nTotal;;1241,5\nSource: us\n',
    "# x y\n1 2\n3 -999\n5  6\n7 8\n9 10\n",
    "| a | b |\n|---|---|\n| 5% | $1,234 |\n| 6% | $2 |\n",
    "sep=\t\n\t0\t1\n0\t0.5\tnone\n1\t2.5\t3\n[2 rows x 2 columns]\n",
    "x\n1\n2\n",
]
IN_TABLES = [*ODD, *',;|".#-%$()01a', '""', "---", "Total", "NA", "1,234", "1.234", " kg", "sep=;\n", "1e-320", "1e50"]
OVERRIDES = {
    "encoding": ["utf-8", "utf-16", "utf-7", "cp1252", "idna", "punycode", "unicode_escape", "hex", "undefined", "\0"],
    "separator": ["comma", "semicolon", "tab", "bar", "spaces", "wide_spaces", "none"],
    "decimal": ["point", "comma"],
    "header": [True, False],
    "skip": [0, 1, 3, 10**7],
    "skip_end": [0, 1, 1000],
    "quotes": [False],
    "uneven_rows": ["fill", "skip"],
    "missing_values": [["1", "old", "new"], ["", "inf"]],
    "kept_labels": [["NA", ""]],
    "text_columns": [["price", "x", "column 1"]],
    "number_columns": [["town", "id", "a", "column 1"]],
}


def used(spec, supplies):
    """What can be prepared can be trained and described."""
    try:
        experiment = prepare(parse_spec({"stop": {"steps": 2}, **spec}), supplies)
        with np.errstate(all="ignore"):
            return overview(record_whole(experiment))
    except InputError:
        return None


def read_or_refused(content, format="table", **overrides):
    """The store keeps how a file was read, and reading it so again must give the same."""
    try:
        found = read_file(content, format, Reading(**overrides))
    except InputError as error:
        assert error.field in ("file", *Reading.model_fields)  # noqa: PT017
        return None
    again = read_file(content, format, found.reading)
    assert orjson.dumps(found.summary)
    np.testing.assert_equal(
        *(orjson.dumps(each.contents, option=orjson.OPT_SERIALIZE_NUMPY) for each in (found, again))
    )
    return found.contents


def test_fuzzed_expressions():
    pieces = [
        *ODD,
        *"xyeπ^*/+-(),.=⁰⁹0",
        "**",
        "1e308",
        "1e-320",
        "^0",
        "^-1",
        "^1000",
        "max(",
        "log2(",
        "(0/0)",
        "sqrt",
    ]
    trained = 0
    for random in seeds(400):
        text = spoilt(random.choice(list(PRESETS.values())).expression, pieces, random)[:2000]
        with showing(text):
            trained += bool(used({"kind": "function", "expression": text, "optimizer": {"learning_rate": 0.1}}, {}))
    assert trained > 20


def test_fuzzed_tables():
    read = 0
    for random in seeds(500):
        text = spoilt(random.choice(TABLES), IN_TABLES, random)
        content = text.encode(random.choice(["utf-8"] * 6 + ["utf-16", "cp1252"]), "replace")
        overrides = {name: random.choice(values) for name, values in OVERRIDES.items() if random.random() < 0.1}
        with showing(content, overrides):
            if sheet := read_or_refused(content, **overrides):
                assert {len(column.values) for column in sheet.columns} == {sheet.rows}
                assert len({column.name for column in sheet.columns} - {""}) == len(sheet.columns)
                assert not any(np.any(abs(column.values) > 1e50) for column in sheet.columns)
                read += bool(used({"data": {"id": "it"}, "optimizer": {"learning_rate": 0.1}}, {"it": sheet}))
    assert read > 50


def spoilt_workbook(content, random):
    """Mostly within the archive, whose checksums would stop any other change at once."""
    pieces = [b"<", b'"', b"0", b"-1", b"1e999", b"NaN", b"4294967296", b"XFD1048576", b"&#0;", b"&#xD800;", b"_xD800_"]
    pieces += [b"\xff", b"s", b"e", b"d", b"b", b"PK\x01\x02"]
    if random.random() < 0.25:
        return spoilt(content, pieces, random)
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        chosen = random.choice(["sheet1", "sheet1", "sheet1", "workbook.xml", "styles", "sharedStrings"])
        for name in old.namelist():
            member = old.read(name)
            if chosen in name:
                value = random.choice(list(re.finditer(rb'(?<=[">])[\w.-]+(?=["<])', member)))
                member = member[: value.start()] + random.choice(pieces) + member[value.end() :]
            new.writestr(name, member)
    return file.getvalue()


def test_fuzzed_workbooks():
    odd_cells = [[datetime.datetime(2020, 1, 2), True], [datetime.timedelta(2), "1,5"], ["=1/0", datetime.time(3)]]
    sound = workbook(data=ROWS + odd_cells, other=[[1]])
    for number, random in enumerate(seeds(8)):
        with showing(number):
            read_or_refused(spoilt_workbook(sound, random))


TAGGED = "-DOCSTART- O\n\n# id = 1\nAnna B-PER\nsleeps O\n\nin O\nNew B-LOC\nYork I-LOC\n\n#tag O\nAnna S-PER\n"
NUMBERED = "1\tAnna\tB-PER\n2\tsleeps\tO\n\n1\tin\tO\n2\tOslo\tB-LOC\n"
VECTORS = "3 2\nanna 1 0\nin 0.5 -1e-3\nnew york 1 1\n"


@pytest.mark.parametrize(("format", "samples"), [("conll", [TAGGED, NUMBERED]), ("glove", [VECTORS, VECTORS[4:]])])
def test_fuzzed_words(format, samples):
    trained, text_of_vectors = 0, read_or_refused(TAGGED.encode(), "conll")
    for random in seeds(300):
        content = spoilt(random.choice(samples), [*ODD, *"O#=-01", "B-", "I-X", "1e6", "0x1"], random).encode()
        with showing(content):
            if found := read_or_refused(content, format):
                data = {"id": "it"} if format == "conll" else {"id": "text", "vectors": "it"}
                trained += bool(used({"kind": "window", "data": data}, {"it": found, "text": text_of_vectors}))
    assert trained > 10
