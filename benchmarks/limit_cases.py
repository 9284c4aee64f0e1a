"""Requests that grow with one number, and the largest value of it that a stated limit allows."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from app.bodies import MAX_JSON_VALUES, values_in
from app.routes.shares import MAX_VIEW_BYTES
from app.settings import MAX_BODY_BYTES, MAX_UPLOAD_BYTES

Json = dict[str, Any]
Request = tuple[str, Json]  # a path to post to, and httpx's arguments

TIME_CAP = 60  # seconds for each request
FORM_START = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
FORM_END = b"\r\n--b--\r\n"
FORM_BYTES = len(FORM_START + FORM_END)


class Case(NamedTuple):
    name: str
    most: int
    request: Callable[[int], Request]
    stride: int = 1  # to the next value that is otherwise valid
    seconds: float = TIME_CAP


def run(**spec: Any) -> Request:
    return "/runs", {"json": {"stop": {"steps": 1}} | spec}


def network(hidden: list[int], points: int = 50, inputs: int = 1, **spec: Any) -> Request:
    return run(data={"name": "linear", "points": points, "inputs": inputs}, model={"hidden": hidden}, **spec)


def typed(expression: str) -> Request:
    return run(kind="function", expression=expression)


def machine(hidden: list[int], data: Json | None = None, **spec: Any) -> Request:
    return run(kind="boltzmann", data=data or {"name": "bars"}, model={"hidden": hidden}, **spec)


def sweep(vary: Json) -> Request:
    return "/sweeps", {"json": {"base": {"stop": {"steps": 1}}, "vary": vary}}


def file(content: str, format: str = "table") -> Request:
    return "/datasets", {"files": {"file": content.encode()}, "data": {"format": format}}


def table(rows: int, columns: int) -> Request:
    lines = [",".join("7" * columns) + "\n", ",".join("1" * columns) + "\n"]
    return file(",".join(f"c{k}" for k in range(columns)) + "\n" + lines[0] + lines[1] * (rows - 1))


def tagged(words: int, in_sentence: int = 10, classes: int = 2) -> Request:
    lines = (f"w{k % 5000} T{k % classes}\n" + "\n" * ((k + 1) % in_sentence == 0) for k in range(words))
    return file("".join(lines), "conll")


def body(text: str) -> Request:
    return "/runs", {"content": text, "headers": {"Content-Type": "application/json"}}


def _rows_with_values(values: int) -> Request:
    """Commas in the title make up the number."""
    spec: Json = {"data": {"x": [[k % 2] * 98 for k in range(49_999)], "y": [0] * 49_999}, "title": ""}
    return body(json.dumps(spec | {"title": "," * (values - values_in(json.dumps(spec).encode()))}))


def form(path: str, content: bytes) -> Request:
    """With a file, in a request that is FORM_BYTES longer."""
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    return path, {"content": FORM_START + content + FORM_END, "headers": headers}


def _padded_table(size: int) -> Request:
    header, line = b"x,y\n", b"1," + b"a" * 997 + b"\n"
    lines, rest = divmod(size - FORM_BYTES - len(header), len(line))
    return form("/datasets", header + line * lines + b"\n" * rest)


def _written(**focus: Any) -> Request:
    """By the largest recurrent net."""
    spec = {"kind": "rnn", "model": {"cell": "lstm", "units": 256}, "stop": {"steps": 0}}
    return "/preview/moments", {"json": {"run": spec, "steps": [0], "show": ["sample"], "focus": {"rnn": focus}}}


def _long_cells(steps: int) -> Request:
    base = {"model": {"hidden": [64, 64]}, "optimizer": {"learning_rate": 0.01}, "stop": {"steps": steps}}
    return "/sweeps", {"json": {"base": base, "vary": {"seed": list(range(100))}}}


def _dear_cells(cells: int) -> Request:
    """Each has data of its own to prepare."""
    base = network([8], 100_000, 10, optimizer={"learning_rate": 0.01})[1]["json"]
    return "/sweeps", {"json": {"base": base, "vary": {"data.noise": [k / 1000 for k in range(cells)]}}}


def _long_values(cells: int) -> Request:
    """Each cell's take 812 bytes."""
    vary = {"title": ["𝑤" * 200], "seed": [10**9 + k for k in range(cells)]}
    return "/sweeps", {"json": {"base": {"optimizer": {"learning_rate": 0.01}, "stop": {"steps": 1}}, "vary": vary}}


def _text(characters: int, different: int = 30) -> Json:
    return {
        "text": "".join(chr(0x4E00 + k * k % different if k >= different else 0x4E00 + k) for k in range(characters))
    }


FIELDS = ["seed", "batch_size", "data.points", "data.noise", "data.offset", "data.spread", "data.seed", "data.inputs"]
FIELDS += ["model.init_scale", "optimizer.learning_rate", "penalty.l1", "penalty.l2", "stop.steps"]

CASES = [
    Case("bytes of a body", MAX_BODY_BYTES, lambda n: body('{"stop": {"steps": 1}}'.ljust(n))),
    Case("values in a body", MAX_JSON_VALUES, _rows_with_values),
    Case("size of a number, as a power of ten", 50, lambda n: run(data={"x": [[10.0**n], [1]], "y": [1, 2]})),
    Case("rows", 500_000, lambda n: network([8], n)),
    Case("inputs", 4096, lambda n: network([], 200, n, penalty={"l2": 0.1})),
    Case("outputs", 1024, lambda n: run(data={"x": [[0], [1]], "y": [[0] * n, [1] * n]})),
    Case("classes", 1024, lambda n: run(data={"x": [[k] for k in range(n)], "y": [f"c{k}" for k in range(n)]})),
    Case("rows × (inputs + outputs), tall", 500_000 // 5, lambda n: network([], n, 199)),
    Case("rows × (inputs + outputs), wide", 5000, lambda n: network([], n, 3999)),
    Case("hidden layers", 32, lambda n: network([16] * n)),
    Case("units in a layer", 2048, lambda n: network([n], 1000)),
    Case("weights", 1996, lambda n: network([n, 999], 200)),
    Case("updates", 10**9, lambda n: run(stop={"steps": n})),
    Case(
        "edits",
        200,
        lambda n: run(edits=[{"step": k, "set": {"penalty.l2": k}} for k in range(n)], stop={"steps": 300}),
    ),
    Case("weights × rows", 99_601, lambda n: network([1000, 1000], n)),
    Case("weights × examples seen", 3_984_059, lambda n: network([1000, 1000], batch_size=1, stop={"steps": n})),
    Case("weights under newton", 299, lambda n: network([], 400, n, optimizer={"name": "newton"})),
    Case("characters in an expression", 2000, lambda n: typed("x*y+" * 499 + "1" * (n - 1996))),
    Case("depth of an expression", 49, lambda n: typed("(" * n + "x" + ")" * n)),
    Case("constant exponent", 1000, lambda n: typed(f"(x/9)^{n}")),
    Case("members", 32, lambda n: network([32], 1000, ensemble={"members": n})),
    Case(
        "samples",
        2000,
        lambda n: network([32], 1000, posterior={"samples": n}, penalty={"l2": 0.01}, stop={"steps": 5000}),
    ),
    Case(
        "leaps", 1000, lambda n: network([32], 1000, posterior={"leaps": n}, penalty={"l2": 0.01}, stop={"steps": 200})
    ),
    Case("filters", 64, lambda n: run(data={"name": "digits"}, model={"convolution": {"filters": n}})),
    Case("runs in a preview", 8, lambda n: ("/preview", {"json": {"runs": [{"seed": k} for k in range(n)]}})),
    Case("side of a surface", 512, lambda n: ("/preview/surface", {"json": {"runs": [{}], "resolution": n}})),
    Case("points of a cut", 2001, lambda n: ("/preview/cut", {"json": {"run": {}, "resolution": n}})),
    Case(
        "bytes of a share's view",
        MAX_VIEW_BYTES,
        lambda n: ("/shares", {"json": {"runs": [{}], "view": {"a": "b" * (n - 8)}}}),
    ),
    Case("bytes of an upload", MAX_UPLOAD_BYTES, _padded_table),
    Case("a table's rows", 500_000, lambda n: table(n, 4)),
    Case("a table's columns", 5000, lambda n: table(10, n)),
    Case("a table's values", 300_000, lambda n: table(n, 100)),
    Case("a table's lines", 1_100_000, lambda n: file("x,y\n1,2\n3,4\n" + "\n" * (n - 3))),
    Case("characters in a value", 131_072, lambda n: file(f'x,y\n1,"{"a" * n}"\n2,b\n')),
    Case(
        "characters in a line",
        1_000_000,
        lambda n: file("a,b,c,d,e,f,g,h,i,j\n" + ("x" * 99_999 + ",") * 9 + "x" * (n - 900_000) + "\n"),
    ),
    Case(
        "a sweep's cells", 50_000, lambda n: sweep({"optimizer.learning_rate": {"low": 0.001, "high": 1, "count": n}})
    ),
    Case("a sweep's fields", 12, lambda n: sweep({field: [1] for field in FIELDS[:n]})),
    Case("a sweep's hours", 90_559_202, _long_cells),
    Case("a sweep's checking", 3148, _dear_cells, seconds=600),
    Case("bytes of a sweep's values", 2**25 // 812, _long_values),
    Case(
        "perceptron: updates × rows × weights",
        266_666_666,
        lambda n: run(
            kind="perceptron", data={"name": "circle", "points": 5000, "split": [1, 0, 0]}, stop={"steps": n}
        ),
    ),
    Case("rnn: fewest characters", 20, lambda n: run(kind="rnn", data=_text(n, 5)), -1),
    Case("rnn: prompt", 500, lambda n: _written(prompt="e" * n)),
    Case("rnn: sample", 2000, lambda n: _written(characters=n)),
    Case("rnn: characters", 500_000, lambda n: run(kind="rnn", data=_text(n))),
    Case("rnn: different characters", 1000, lambda n: run(kind="rnn", data=_text(20_000, n))),
    Case("rnn: length", 250, lambda n: run(kind="rnn", data={"length": n})),
    Case("rnn: sequences", 5000, lambda n: run(kind="rnn", data={"task": "memory", "delay": 250, "sequences": n})),
    Case("rnn: units", 256, lambda n: run(kind="rnn", model={"cell": "lstm", "units": n})),
    Case("window: lines", 1_000_000, lambda n: file("a O\nc O\n\nb X\n" + "\n" * (n - 4), "conll")),
    Case("window: words", 500_000, tagged),
    Case("window: words of a sentence", 2000, lambda n: tagged(3 * n, n)),
    Case("window: characters of a word", 1000, lambda n: file(f"{'a' * n} O\nc O\n\nb X\n", "conll")),
    Case("window: classes", 100, lambda n: tagged(1000, classes=n)),
    Case("window: dimensions", 1024, lambda n: file("".join(f"{word}{' 0.5' * n}\n" for word in "abc"), "glove")),
    Case("window: a vector's component", 10**6, lambda n: file(f"a 1 {n}\nb 0 1\n", "glove")),
    Case("window: generated sentences", 5000, lambda n: run(kind="window", data={"sentences": n})),
    Case("window: width", 15, lambda n: run(kind="window", model={"width": n}), 2),
    Case("hopfield: units", 1024, lambda n: run(kind="hopfield", patterns=[], random_patterns=9, shape=[1, n])),
    Case("hopfield: patterns", 1024, lambda n: run(kind="hopfield", patterns=[], random_patterns=n, shape=[32, 32])),
    Case("hopfield: wired units", 128, lambda n: run(kind="hopfield", weights=[[0] * n] * n)),
    Case("hopfield: steps", 10**7, lambda n: run(kind="hopfield", stop={"steps": n})),
    Case("boltzmann: patterns", 20_000, lambda n: machine([16], {"name": "bars", "points": n})),
    Case("boltzmann: units", 1024, lambda n: machine([n])),
    Case("boltzmann: patterns × units", 10_000, lambda n: machine([8], {"name": "bars", "side": 20, "points": n})),
    Case("boltzmann: layers", 4, lambda n: machine([16] * n, {"name": "digits"})),
    Case("boltzmann: units of a general machine", 10, lambda n: machine([n], {"name": "pair"}, machine="general")),
    Case("boltzmann: sweeps", 1000, lambda n: machine([16], sweeps=n)),
    Case(
        "boltzmann: weights × batch × sweeps",
        30,
        lambda n: machine([1024], {"name": "digits"}, batch_size=1000, sweeps=n),
    ),
    Case("boltzmann: seconds", 18_135_654, lambda n: machine([256], stop={"steps": n})),
    Case("boltzmann: batch", 1000, lambda n: machine([16], batch_size=n)),
]
