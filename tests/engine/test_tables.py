"""A file as people save it reads like a clean one, or is refused with the line and the cause."""

import csv
import io
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.tables import limits
from engine.tables.reading import Reading, read_table

CLEAN = "town,price,share,kind\nUlm,1234.5,0.25,old\nSan José,22500.75,-1.5,new\nKöln,80,2.125,old\n"
TRUTH = {
    "town": ["Ulm", "San José", "Köln"],
    "price": [1234.5, 22500.75, 80],
    "share": [0.25, -1.5, 2.125],
    "kind": ["old", "new", "old"],
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEAD, FIRST, SECOND, THIRD = CLEAN.splitlines(keepends=True)


def read(content, expected=(), **overrides):
    """Uploads are read again from what was found the first time, so that must give the same."""
    content = content.encode() if isinstance(content, str) else content
    table = read_table(content, Reading(**overrides), expected)
    assert values(read_table(content, table.reading, expected)) == values(table)
    return table


def values(table):
    return {
        column.name: [
            None if math.isnan(value) else value if column.labels is None else column.labels[int(value)]
            for value in column.values.tolist()
        ]
        for column in table.sheet.columns
    }


def said(table):
    return " ".join(note.message for note in table.notes)


def fixed(content, code):
    [note] = [note for note in read(content).notes if note.code == code]
    return read(content, **note.fix)


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("22500.75", '"22,500.75"'),
    "thousands points": GERMAN.replace("1234", "1.234").replace("22500", "22.500"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234").replace("22500", "22 500"),
    "thousands apostrophes": CLEAN.replace("1234", "1'234"),
    "sep line": "sep=;\n" + GERMAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without BOM": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "separate accents": CLEAN.replace("ö", "o\u0308"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "padding": CLEAN.replace(",", " ,  "),
    "padded quotes": CLEAN.replace("Ulm,", ' "Ulm" ,'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows": HEAD + (FIRST + SECOND + THIRD).replace("\n", ",\n"),
    "trailing separator on the header": CLEAN.replace("kind", "kind,"),
    "trailing separator once": CLEAN.replace("new", "new,"),
    "title": "Prices by town\n\n" + CLEAN,
    "title with a comma": "Prices, by town\n" + CLEAN,
    "padded title": "Prices 2024,,,\n,,,\n" + CLEAN,
    "details": "Exported,2024-01-31\nRows,3\n" + CLEAN,
    "comments": "# made by a script\n# version 2\n" + CLEAN + "# the end\n",
    "group names": ",figures,,\n" + CLEAN,
    "units": HEAD + ",EUR,%,\n" + FIRST + SECOND + THIRD,
    "blank rows": "\n" + HEAD + "\n" + FIRST + " \n,,,\n" + SECOND + THIRD + ",,,\n\n",
    "repeated header": HEAD + FIRST + HEAD + SECOND + THIRD,
    "totals": CLEAN + "Total,23815.25,,\n",
    "source": CLEAN + "\nSource: our own survey\n",
    "NumPy's header": "# " + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "Markdown": "".join(
        f"| {row.strip().replace(',', ' | ')} |\n" for row in (HEAD, "---,---:,---,---", FIRST, SECOND, THIRD)
    ),
    "aligned": CLEAN.replace(",", "   "),
    "aligned with quotes": CLEAN.replace("San José", '"San José"').replace(",", " "),
    "other minus signs": CLEAN.replace("-1.5", "−1.5"),
    "accountants' minus": CLEAN.replace("-1.5", "(1.5)"),
    "currency": CLEAN.replace("1234", "$1234").replace("22500", "$22500").replace("80", "$80"),
    "letter case": CLEAN.replace("2.125,old", "2.125, OLD "),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_file_reads_like_the_clean_one(form):
    assert values(read(SAVED_AS[form])) == TRUTH


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("title", "Skipped 2 lines above the table, starting with “Prices by town”"),
        ("blank rows", "blank rows: lines 3, 5, 6"),
        ("trailing separator", "1 column with neither a name nor values"),
        ("units", "row of units: line 2"),
        ("repeated header", "repeated header: line 3"),
        ("totals", "from line 5: “Total"),
        ("currency", "the “$” beside each number"),
        ("letter case", "“OLD” is “old”"),
    ],
)
def test_what_is_skipped_or_changed_is_said(form, words):
    assert words in said(read(SAVED_AS[form]))
    assert not read(CLEAN).notes


A, B, C = "column 1", "column 2", "column 3"
SMALL = [
    ("1,2\n3,4\n", {A: [1, 3], B: [2, 4]}),
    ("1,5;2,5\n3,5;4\n", {A: [1.5, 3.5], B: [2.5, 4]}),
    ("1,5 2,5\n3,5 4,5\n", {A: [1.5, 3.5], B: [2.5, 4.5]}),
    ("1, 2\n3, 4\n", {A: [1, 3], B: [2, 4]}),
    ("  1.0e+00  -2.\n 3\t\t.5\n", {A: [1, 3], B: [-2, 0.5]}),
    ("# x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
    ("# some long remark\n1 2\n3 4\n", {A: [1, 3], B: [2, 4]}),
    ("A title\n1.5,2\n3,4\n", {A: [1.5, 3], B: [2, 4]}),
    ("#,a\n1,2\n2,4\n", {"#": [1, 2], "a": [2, 4]}),
    ("0,1,2\n0.5,1.5,7\n2.5,3.5,8\n", {"0": [0.5, 2.5], "1": [1.5, 3.5], "2": [7, 8]}),
    (",0,1\n0,5,6\n1,7,8\n", {A: [0, 1], "0": [5, 7], "1": [6, 8]}),
    ("0,1,target\n0.5,1.5,7\n2.5,3.5,8\n", {"0": [0.5, 2.5], "1": [1.5, 3.5], "target": [7, 8]}),
    ("0,1\n1,0\n1,1\n", {A: [0, 1, 1], B: [1, 0, 1]}),
    ("land,2019,2020\nPeru,1.5,2\nChad,3,4\n", {"land": ["Peru", "Chad"], "2019": [1.5, 3], "2020": [2, 4]}),
    (",a\n0,5\n1,7\n", {A: [0, 1], "a": [5, 7]}),
    ('"a" "b"\n"r1" 1 2\n"r2" 3 4\n', {A: ["r1", "r2"], "a": [1, 3], "b": [2, 4]}),
    ("?,2,x\n3,4,y\n5,6,x\n", {A: [None, 3, 5], B: [2, 4, 6], C: ["x", "y", "x"]}),
    ("a,a,a (2)\n1,2,3\n", {"a": [1], "a (2)": [2], "a (2) (2)": [3]}),
    ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [None, None]}),
    ("x\n1,5\n2\n3,25\n", {"x": [1.5, 2, 3.25]}),
    ("x\n4\n", {"x": [4]}),
    ("4\n", {A: [4]}),
    ("5.1,3.5,setosa\n", {A: [5.1], B: [3.5], C: ["setosa"]}),
    ("town\nNew York\nUlm\nSan José\n", {"town": ["New York", "Ulm", "San José"]}),
    ("sky,play\nsun,yes\nrain,no\n", {"sky": ["sun", "rain"], "play": ["yes", "no"]}),
    ("sun,yes\nrain,no\nsun,no\n", {A: ["sun", "rain", "sun"], B: ["yes", "no", "no"]}),
    ("name,age\nAl,old\nBo,3\nCy,4\nDi,5\n", {"name": ["Al", "Bo", "Cy", "Di"], "age": ["old", "3", "4", "5"]}),
    ("x,y\n<1,<2\n3,4\n5,6\n7,8\n", {"x": ["<1", "3", "5", "7"], "y": ["<2", "4", "6", "8"]}),
    ("x,y,z\nlow,high,1\n3,4,2\n5,6,3\n", {"x": ["low", "3", "5"], "y": ["high", "4", "6"], "z": [1, 2, 3]}),
    ("Made by,me\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
    ("My data set\nx y z\n1 2 3\n4 5 6\n", {"x": [1, 4], "y": [2, 5], "z": [3, 6]}),
    ("#x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
    ("   a  b\n0  1.5  2\n1  2.5  3\n\n[2 rows x 2 columns]\n", {A: [0, 1], "a": [1.5, 2.5], "b": [2, 3]}),
    ("Made,today\nRows,2\n\nname,age\nBo,3\nCy,4\n", {"name": ["Bo", "Cy"], "age": [3, 4]}),
    ("a,b\nnone,none\nsome,2\nNone,-\nNA,3\n", {"a": ["none", "some", "none", None], "b": [None, 2, None, 3]}),
    ("a;b\n1.234;0,5\n2.345;1\n", {"a": [1234, 2345], "b": [0.5, 1]}),
    ("a;b\n1,234;0,5\n2,345;1\n", {"a": [1.234, 2.345], "b": [0.5, 1]}),
    ('a,b\n"1,234",1\n"12,345",2\n', {"a": [1234, 12345], "b": [1, 2]}),
    ("a,b\n1.234,1\n2.345,2\n", {"a": [1.234, 2.345], "b": [1, 2]}),
    ("day;x\n10.03.2004;1,5\n11.03.2004;2\n", {"day": ["10.03.2004", "11.03.2004"], "x": [1.5, 2]}),
    ("a,b\n007,1_0\n12,2_0\n", {"a": ["007", "12"], "b": ["1_0", "2_0"]}),
    ("id,b\n9007199254740993,1\n2,inf\n", {"id": ["9007199254740993", "2"], "b": [1, None]}),
    ('a,b\n"two\nlines",1\n"say ""hi""",2\n', {"a": ["two lines", 'say "hi"'], "b": [1, 2]}),
    ("kind,n\nTotal,1\nPart,2\nTotal,3\n", {"kind": ["Total", "Part", "Total"], "n": [1, 2, 3]}),
    ("编号,色泽,好瓜\n1,青绿,是\n2,乌黑,否\n".encode("gbk"),
     {"编号": [1, 2], "色泽": ["青绿", "乌黑"], "好瓜": ["是", "否"]}),
]  # fmt: skip


@pytest.mark.parametrize(("content", "truth"), SMALL)
def test_small_files(content, truth):
    assert values(read(content)) == truth


@pytest.mark.parametrize(
    "gap", ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "?", "-", ".", "#N/A", "#DIV/0!"]
)
@pytest.mark.parametrize("other", ["1.5", "1,5"])
def test_spellings_of_a_missing_number(gap, other):
    assert values(read(f"a;b\n1;{other}\n2;{gap}\n"))["b"] == [1.5, None]


@pytest.mark.parametrize(
    ("content", "cause", "way_out", "rows"),
    [
        ("a;b\n1,234;1\n2,345;2\n", "decimal: line 2 has “1,234”, which may be 1.234 or 1234", {"decimal": "comma"}, 2),
        (
            "a;b\n1.5;1\n2;2,5\n",
            "line 2 has “1.5”, with a decimal point, but line 3 has “2,5”",
            {"decimal": "point"},
            2,
        ),
        ("0,1,2\n5,3,1\n4,4,0\n", "header: line 1 counts 0, 1, 2 above whole numbers", {"header": True}, 2),
        ("1,x,3\n4,5,6\n7,8,9\n", "header: line 1 has “x” among numbers", {"header": False}, 3),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3 has 2 values where the table has 3", {"uneven_rows": "fill"}, 3),
        ("a,b,c\n1,2\n3,4,5\n6,7,8\n", "line 2 has 2 values", {"uneven_rows": "skip"}, 2),
        ("1,2\n3,4,5\n6,7,8\n", "line 1 has 2 values", {"skip": 1}, 2),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 values", {"uneven_rows": "skip"}, 2),
        ("a,b\n1,2\n3,4\n5", "line 4 has 1 value where", {"skip_end": 1}, 2),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 1 has 2 names, but line 2 has 4 values", {"uneven_rows": "fill"}, 2),
        ('a,b\n1,x\n2,"y\n3,z\n', "quotes: on line 3 a quotation is never closed", {"quotes": False}, 3),
        ('a,b\nx,1\n",2\ny,3\n",4\nz,5\n', "on line 3 a quotation opens that takes in", {"quotes": False}, 5),
        ("x\n1,2\n3,4\n", "line 2 has “1,2”, which may be one number or two", {"separator": "none"}, 2),
        ("a,b\n", "there are no rows of data", {"header": False}, 1),
    ],
)
def test_a_refusal_names_its_cause_and_has_a_way_out(content, cause, way_out, rows):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert cause in str(refusal.value)
    assert read(content, **way_out).sheet.rows == rows


@pytest.mark.parametrize(
    ("content", "overrides", "cause"),
    [
        (b"", {}, "the file is empty"),
        (b" \n\n", {}, "there are no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "neither text nor"),
        (b'[{"a": 1, "b": 2}]', {}, "this is JSON"),
        (b"<!DOCTYPE html>\n<p>Not found", {}, "this is HTML"),
        (b"a\n\xe9\n", {"encoding": "utf-8"}, "line 2 is not valid utf-8"),
        (b"a\n1\n", {"encoding": "zlib"}, "'zlib' is unknown"),
        (b"a\n1\n", {"skip": 5}, "skip: there are no rows"),
        (b"1," * (limits.MAX_COLUMNS + 1), {}, "more than 5,000 columns"),
        (b"1," * limits.MAX_LINE_LENGTH, {}, "a line has more than"),
        (b"1\n" * (limits.MAX_LINES + 1), {}, "a table may have 500,000 rows"),
        (b"1\n" * 600_000 + b"1,2,3", {}, "more than 500,000 rows"),
    ],
    ids=range(12),
)
def test_what_is_no_table_is_refused(content, overrides, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **overrides)


@pytest.mark.thorough
def test_the_row_limit_is_exact():
    content = b"a\n" + b"1\n" * limits.MAX_ROWS
    assert read_table(content).sheet.rows == 500_000
    with pytest.raises(InputError, match="more than 500,000 rows"):
        read_table(content + b"1\n")


def test_a_stray_word_far_down_is_pointed_out():
    rows = [f"{k},{k / 4}" for k in range(30_000)]
    rows[25_000] = "25000,about 3"
    content = "a,b\n" + "\n".join(rows)
    assert "“b” was read as text, because “about 3” on line 25002 is no number" in said(read(content))
    assert values(fixed(content, "stray"))["b"][24_999:25_002] == [24_999 / 4, None, 25_001 / 4]


def test_a_stand_in_is_offered_and_not_applied():
    content = "a;b\n2,6;1360\n-200,0;1292\n2,2;-200\n1,6;1402\n"
    assert values(read(content))["a"] == [2.6, -200, 2.2, 1.6]
    assert values(fixed(content, "stand_in")) == {"a": [2.6, None, 2.2, 1.6], "b": [1360, 1292, None, 1402]}
    assert not read("a,b,c\n-1,-200,99\n1,-150,80\n-1,-90,60\n1,20,99\n1,70,45\n").notes


def test_other_notes_have_working_fixes():
    assert values(fixed("land,n\nNA,1\nDE,2\n", "missing_label"))["land"] == ["NA", "DE"]
    assert values(fixed("a,b\n01,1\n12,2\n", "codes"))["a"] == [1, 12]
    assert values(fixed("a,b\n5%,1\n7%,2\n", "unit"))["a"] == ["5%", "7%"]
    assert fixed("a,b\n1,5\n2,6\n3,7\n4,9\n10,27\n", "totals").sheet.rows == 4
    assert values(fixed('a,b\n"1,250",1\n"2,500",2\n', "thousands"))["a"] == [1.25, 2.5]
    assert values(fixed("a,b\n1,1\n2,none\n3,2\n", "missing_label"))["b"] == ["1", "none", "2"]
    assert fixed(SAVED_AS["totals"], "footer").sheet.rows == 4


def test_rows_to_predict_are_matched_to_known_columns():
    assert values(read("code,x\n1,2\n", ["code", "x"], text_columns=["code"])) == {"code": ["1"], "x": [2]}
    assert values(read("sun,hot\n", ["sky", "heat"])) == {A: ["sun"], B: ["hot"]}
    assert values(read("0,1,\n0.5,2.5,\n", ["a", "b", "c"])) == {A: [0, 0.5], B: [1, 2.5], C: [None, None]}


def test_an_unnamed_index_is_marked():
    for header in (",a", "Unnamed: 0,a"):
        assert [column.unnamed for column in read(f"{header}\n0,5\n1,7\n").sheet.columns] == [True, False]


@given(
    rows=st.lists(
        st.tuples(
            st.floats(-1e12, 1e12), st.sampled_from(["a b", "c,d", 'e"f', "g;h", "none"]), st.integers(-9999, 9999)
        ),
        min_size=1,
        max_size=12,
    ),
    dialect=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), (",", ","), ("|", ".")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_the_csv_module_writes_comes_back(rows, dialect, quoting, ending, encoding):
    rows, text = [(0.5, "none", 1), *rows], io.StringIO()
    writer = csv.writer(text, delimiter=dialect[0], quoting=quoting, lineterminator=ending)
    writer.writerows([("x", "label", "n"), *((repr(x).replace(".", dialect[1]), label, n) for x, label, n in rows)])
    assert list(zip(*values(read(text.getvalue().encode(encoding))).values(), strict=True)) == rows


@given(
    st.lists(st.sampled_from([*'01,,;\t\n\n\n "#.-|', "a", "NA", "1.5", "---", "Total", "kg"]), max_size=30).map(
        "".join
    )
)
def test_any_text_is_read_or_refused(text):
    try:
        sheet = read_table(text.encode()).sheet
    except InputError:
        return
    assert {len(column.values) for column in sheet.columns} == {sheet.rows}
    assert not any(np.isinf(column.values).any() for column in sheet.columns)
    assert values(read(text))
