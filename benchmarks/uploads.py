"""How soon an upload is ready, how its cost grows, and whether other visitors wait for it."""

import io
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import openpyxl

from benchmarks.report import seconds, show
from benchmarks.serving import Server
from engine.tables.reading import read_table

ROWS, COLUMNS = 100_000, 20


def numbers(rows: int, columns: int = COLUMNS) -> str:
    text, header = io.StringIO(), ",".join(f"x{k}" for k in range(columns))
    values = np.random.default_rng(0).normal(0, 100, (rows, columns))
    np.savetxt(text, values, "%.4f", ",", header=header, comments="")
    return text.getvalue()


def mixed() -> str:
    """An id, free text, labels, and numbers with gaps."""
    rng = np.random.default_rng(1)
    labels = rng.choice(["red", "Grün", "blue", ""], (ROWS, 8)).tolist()
    amounts = rng.choice(["NA", *(f"{k / 8}" for k in range(999))], (ROWS, 10)).tolist()
    rows = (",".join([str(k), f'"Doe, No. {k}"', *labels[k], *amounts[k]]) for k in range(ROWS))
    return "\n".join([",".join(f"x{k}" for k in range(COLUMNS)), *rows])


def texts() -> str:
    """No two alike."""
    rows = np.random.default_rng(2).integers(2**40, size=(ROWS, COLUMNS)).tolist()
    lines = (",".join(f"Item {number:x}" for number in row) for row in rows)
    return "\n".join([",".join(f"x{k}" for k in range(COLUMNS)), *lines])


def workbook(text: str) -> bytes:
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet, (header, *rows) = book.create_sheet(), text.splitlines()
    sheet.append(header.split(","))
    for row in rows:
        sheet.append([float(cell) for cell in row.split(",")])
    book.save(content)
    return content.getvalue()


def upload(client: httpx.Client, content: bytes, status: int = 201) -> float:
    began = time.perf_counter()
    response = client.post("/datasets", files={"file": ("table", content)})
    assert response.status_code == status, response.text
    return time.perf_counter() - began


def peak_bytes(content: bytes) -> int:
    tracemalloc.start()
    read_table(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def upload_beside_a_visitor(server: Server, content: bytes) -> tuple[float, list[float]]:
    with server.client() as sender, server.client() as visitor, ThreadPoolExecutor(1) as pool:
        sending, waits = pool.submit(upload, sender, content), []
        while not sending.done():
            waits.append(seconds(lambda: visitor.get("/health")))
            time.sleep(0.02)
        return sending.result(), waits


def main() -> None:
    text = numbers(ROWS)
    plain, (header, body) = text.encode(), text.split("\n", 1)
    files = {
        "numbers": plain,
        "decimal commas in UTF-16": text.replace(",", ";").replace(".", ",").encode("utf-16"),
        "text, labels and gaps": mixed().encode(),
        "texts that all differ": texts().encode(),
        "a workbook": workbook(text),
    }
    with Server() as server, server.client() as client:
        upload(client, numbers(10).encode())
        for name, content in files.items():
            show(f"100,000 × 20: {name}", upload(client, content), "s", at_most=3)
        three_times = upload(client, f"{header}\n{body * 3}".encode())
        show("time for three times the rows", three_times / upload(client, plain), "×", at_most=3.6)
        header, body = numbers(ROWS, 12).split("\n", 1)
        largest = f"{header}\n{body * 5}".encode()
        took, waits = upload_beside_a_visitor(server, largest)
        show(f"500,000 rows, {len(largest) / 1e6:.0f} MB", took, "s")
        show("another visitor's wait meanwhile, median", 1e3 * float(np.median(waits)), "ms")
        show("another visitor's wait meanwhile, longest", 1e3 * max(waits), "ms")
        show("refusing 600,000 rows", upload(client, largest + body.encode(), 422), "s")
    ours, numpys = (
        seconds(lambda: read_table(plain)),
        seconds(lambda: np.loadtxt(io.BytesIO(plain), delimiter=",", skiprows=1)),
    )
    show("reading, against numpy.loadtxt told the format", ours / numpys, "×")
    small, large = numbers(ROWS // 10).encode(), numbers(3 * ROWS // 10).encode()
    peak = peak_bytes(large)
    show("memory for three times the rows", peak / peak_bytes(small), "×", at_most=3.6)
    show("memory, against the file's size", peak / len(large), "×")
