"""The manual covers what the product offers, and its numbers are the product's."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest
import typer.main
from pydantic import BaseModel
from pytest import approx

from app.cli import commands
from app.routes.answers import Run
from app.routes.shares import MAX_VIEW_BYTES
from app.settings import MAX_BODY_BYTES, MAX_COMPARED
from app.store.schema import metadata
from engine import limits
from engine.data.catalog import DATA_SETS
from engine.function.parser import FUNCTIONS
from engine.function.presets import PRESETS
from engine.optimizers.catalog import OPTIMIZERS
from engine.spec.run import RunSpec
from tests.support import answer, start

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text("utf-8")


def quoted(name):
    return set(re.findall(r"`([^`\n]+)`", page(name)))


def quoted_anywhere():
    return {text for path in DOCS.glob("*.md") for text in quoted(path.stem)}


def names_in(kind, path=""):
    """The dotted fields of a spec, and the words that they accept."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return {each for name, f in kind.model_fields.items() for each in names_in(f.annotation, f"{path}.{name}")}
    inner = {each for part in get_args(kind) for each in ({part} if isinstance(part, str) else names_in(part, path))}
    return inner if any(name.startswith(f"{path[1:]}.") for name in inner) else inner | {path[1:]}


def test_every_spec_field_and_choice_is_documented():
    names = names_in(RunSpec) - {""}
    assert {"data.x", "data.arms", "edits.step", "softplus", "auto", "whiten", "expression", "cosine"} <= names
    assert names - quoted_anywhere() - {"data", "edits"} == set()


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_optimizer_is_documented_with_its_defaults(name):
    [row] = re.findall(rf"^\| `{name}` .*", page("optimizers"), re.MULTILINE)
    stated = {setting: float(value) for setting, value in re.findall(r"`(\w+)` \(([0-9.e-]+)\)", row)}
    assert stated == OPTIMIZERS[name].settings


def test_every_preset_and_function_is_documented():
    assert set(FUNCTIONS) <= quoted("optimizers")
    for name, preset in PRESETS.items():
        assert f"| `{name}` | `{preset.expression}` | {preset.start} |" in page("optimizers")


def test_the_example_surface_runs(client):
    [example] = re.findall(r"```json(.*?)```", page("optimizers"), re.DOTALL)
    assert start(client, **json.loads(example))["weights"] == approx([1, 1], abs=1e-3)


def test_every_endpoint_parameter_and_field_of_a_run_is_documented(client, server):
    endpoints, names = set(), set(Run.model_fields)
    for path, methods in answer(client.get(f"{server.url}/openapi.json"))["paths"].items():
        for method, about in methods.items():
            endpoints.add(f"{method.upper()} {re.sub(r'[a-z]+_id', 'id', path).replace('{step}', '{n}')[7:]}")
            names |= {each["name"] for each in about.get("parameters", []) if each["in"] == "query"}
    assert {text.partition("?")[0] for text in quoted_anywhere() if re.match("[A-Z]+ /", text)} == endpoints
    assert names - quoted_anywhere() == set()


def test_every_option_and_its_variable_is_documented():
    for option in typer.main.get_command(commands).commands["serve"].params:
        assert option.envvar == f"RAVINE_{option.name.upper()}"
        assert f"| `{option.opts[0]}` | `{option.envvar}` |" in page("api")


def test_the_example_spec_runs(client):
    [example] = re.findall(r"```json(.*?)```", page("api"), re.DOTALL)
    assert start(client, **json.loads(example))["weights"] == approx([70, 100, 80])


@pytest.mark.parametrize("name", DATA_SETS)
def test_every_data_set_is_documented_with_its_defaults(name):
    data_set = DATA_SETS[name]
    [row] = re.findall(rf"^\| `{name}` .*", page("data"), re.MULTILINE)
    assert f"| {len(data_set.make(0, **data_set.knobs).x):,} |" in row
    for knob, default in data_set.knobs.items():
        assert (
            f"| {default} |" in row if knob in ("points", "noise") else re.search(rf"`{knob}`[^(]*\({default}\)", row)
        )


def test_the_stated_limits_are_the_real_ones():
    stated = [float(text.replace(",", "")) for text in re.findall(r"\| ([0-9][0-9,e]*) \|", page("limits"))]
    in_engine = [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert stated == [MAX_BODY_BYTES / 2**20, *in_engine, MAX_COMPARED, MAX_VIEW_BYTES]


def test_every_table_is_documented():
    assert set(metadata.tables) <= quoted_anywhere()


@pytest.mark.parametrize("path", sorted(DOCS.glob("*.md")), ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((\w+)\.md(?:#([\w-]+))?\)", path.read_text("utf-8")):
        headings = [re.sub(r"[^\w ]", "", text).lower() for text in re.findall("^#+ (.*)", page(target), re.MULTILINE)]
        assert anchor.replace("-", " ") in ["", *headings]
