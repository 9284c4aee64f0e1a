"""Typed surfaces: the parser, exact derivatives, where a surface is undefined, and the presets."""

import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from pytest import approx

from engine.errors import InputError
from engine.function import parser
from engine.function.objective import FunctionObjective
from engine.function.parser import FUNCTIONS, parse
from engine.limits import MAX_EXPRESSION, MAX_NESTING
from engine.optimizers.catalog import OPTIMIZERS
from engine.views import landscape
from tests.support import last_metrics, on_surface, prepared, trained

IN_NUMPY = {name: getattr(np, name, None) for name in FUNCTIONS}
IN_NUMPY |= {"ln": np.log, "min": np.minimum, "max": np.maximum, "sigmoid": lambda z: 1 / (1 + np.exp(-z))}
OF_ONE = [name for name in FUNCTIONS if name not in ("min", "max")]


def value(text, x=0.7, y=1.3):
    return FunctionObjective(parse(text), 2).values(np.array([[x, y]]))[0]


def compounds(parts):
    return (
        st.builds("{}({})".format, st.sampled_from(OF_ONE), parts)
        | st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), parts, parts)
        | st.builds("{} {} {}".format, parts, st.sampled_from("+-*/"), parts)
        | st.builds("({})**{}".format, parts, st.sampled_from(["2", "3", "-1", "0.5", "0", "1", "y"]))
        | st.builds("-({})".format, parts)
    )


def assert_exact(text, point):
    """Python's own reading of the text, and central differences of that."""
    objective, nudges = FunctionObjective(parse(text), 2), 1e-4 * np.eye(2)

    def f(at):
        return eval(text, IN_NUMPY | {"x": at[0], "y": at[1]})

    def slopes(function, scale=1):
        return lambda at: np.array([function(at + h) - function(at - h) for h in scale * nudges]) / (2e-4 * scale)

    try:
        with np.errstate(all="raise"):
            gradient, hessian, coarse = slopes(f)(point), slopes(slopes(f))(point), slopes(slopes(f, 3), 3)(point)
    except ArithmeticError:
        return False
    if np.iscomplexobj(hessian) or abs(f(point)) > 100 or not np.allclose(hessian, coarse, rtol=1e-4, atol=1e-4):
        return False  # Differences are no guide here.
    assert objective.values(point[None])[0] == approx(f(point), rel=1e-9, abs=1e-12)
    assert objective.gradient(point) == approx(gradient, rel=1e-4, abs=1e-6)
    assert objective.hessian(point) == approx(hessian, rel=1e-3, abs=1e-3)
    return True


@pytest.mark.parametrize("name", OF_ONE)
def test_every_function_and_its_derivatives(name):
    assert assert_exact(f"{name}(x*y/2)", np.array([0.7, 1.3]))


@settings(max_examples=250)
@given(
    st.recursive(st.sampled_from(["x", "y", "x", "y", "x*y", "2", "0.3"]), compounds, max_leaves=8),
    st.sampled_from([(0.71, 0.43), (-0.37, 1.29), (1.83, -0.59)]),
)
def test_any_expression_and_its_derivatives(text, point):
    try:
        assume(assert_exact(text, np.array(point)))
    except InputError as error:
        if "this power is too large, or undefined" not in error.message:
            raise


X, Y = 0.7, 1.3
SPELLINGS = {
    "x^2 + y**2": X**2 + Y**2,
    "3x² − 2xy": 3 * X**2 - 2 * X * Y,
    "X^2+SIN(Y)": X**2 + np.sin(Y),
    "2(x + 1)(y - 1)": 2 * (X + 1) * (Y - 1),
    "x y sin(x)cos(y)": X * Y * np.sin(X) * np.cos(Y),
    "-x^2": -(X**2),
    "x^2^3": X**8,
    "x^-2y": Y / X**2,
    "2^x": 2**X,
    "e^-x^2": np.exp(-(X**2)),
    "2e-3x + .5 + 1.E1": 0.002 * X + 10.5,
    "2e - x": 2 * np.e - X,
    "2πx + pi": 2 * np.pi * X + np.pi,
    "1/2x": X / 2,
    "x/y/2 - x - y": X / Y / 2 - X - Y,
    "[x × y]·2 ÷ 4": X * Y / 2,
    "x^(1/2) + x - -y": X**0.5 + X + Y,
    "\tx\u00a0+\ny ": X + Y,
    "z = x + y": X + Y,
    "f(x, y) = x*y": X * Y,
    "E(x)=x": X,
}


@pytest.mark.parametrize("text", SPELLINGS)
def test_as_people_write_it(text):
    assert value(text) == approx(SPELLINGS[text], rel=1e-14)


@pytest.mark.parametrize(
    ("marked", "hint"),
    [
        ("▶", "expected a number"),
        ("x +▶", "expected a number"),
        ("x + ▶* y", "expected a number"),
        ("x^▶^2", "expected a number"),
        ("(x + y▶", "closing bracket"),
        ("x + y▶)", "never opened"),
        ("x + ▶z", "unknown"),
        ("▶x2 + y", "unknown"),
        ("z = ▶sinn(x)", "unknown"),
        ("sin ▶x", "opening bracket after sin"),
        ("sin(x▶, y)", "closing bracket"),
        ("max(x▶)", "two arguments"),
        ("x ▶2", "expected +"),
        ("0▶,5x", "expected +"),
        ("1.2▶.3", "expected +"),
        ("y ▶= x", "expected +"),
        ("x + ▶٣", "expected a number"),
        ("▶1e999", "too large"),
        ("x▶^1001", "exponent"),
        ("9▶^9^9", "exponent"),
        ("9^9▶^9^9", "exponent"),
        ("x▶^(1/0)", "exponent"),
        ("x▶⁹⁹⁹⁹", "exponent"),
        ("x + 10▶^400", "too large"),
        ("▶__import__('os')", "unknown"),
        ("x▶.real", "expected +"),
        ("▶lambda: 1", "unknown"),
    ],
)
def test_a_mistake_is_pointed_at(marked, hint):
    with pytest.raises(InputError, match=re.escape(hint)) as refusal:
        parse(marked.replace("▶", ""))
    assert refusal.value.message.endswith(f"at character {marked.index('▶') + 1}: {marked}")


def test_text_is_never_run(tmp_path):
    with pytest.raises(InputError):
        prepared(kind="function", expression=f"x + len(str(open({str(tmp_path / 'made')!r}, 'w')))")
    assert not list(tmp_path.iterdir())


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"xye20.^*/-+(),²= ", "sin", "max", "**"]) | st.characters(), max_size=9).map("".join))
def test_any_text_is_parsed_or_refused(text):
    try:
        assert len(parse(text).tape.operations)
    except InputError as error:
        message = error.message
    else:
        return
    assert "▶" in message


@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("sin(", ")"), ("-", ""), ("x^", "")])
def test_nesting_is_limited(opening, closing):
    parse(opening * (MAX_NESTING - 1) + "x" + closing * (MAX_NESTING - 1))
    with pytest.raises(InputError, match="nesting"):
        parse(opening * 399 + "x" + closing * 399)


def test_length_is_limited():
    with pytest.raises(ValidationError, match=str(MAX_EXPRESSION)):
        prepared(kind="function", expression="x" + "+x" * (MAX_EXPRESSION // 2))


def test_checking_exponents_does_not_go_over_the_whole_text_again_and_again(monkeypatch):
    rows, jets_at = [], parser.jets_at
    monkeypatch.setattr(parser, "jets_at", lambda tape, at: rows.append(len(tape.operations)) or jets_at(tape, at))
    assert value("x" + "+2^3" * 499) == approx(X + 8 * 499)
    assert sum(rows) < MAX_EXPRESSION


@pytest.mark.parametrize("text", ["log(x)", "sqrt(x)", "x^0.5", "x^y", "1/(x + 1)", "asin(2x)", "max(0, log(x))"])
def test_where_it_is_undefined_the_surface_has_a_gap(text):
    run = trained(**on_surface(f"{text} + y", [0.25, 1], 0))
    z = landscape.surface(run, landscape.SurfaceRequest(resolution=2, x_min=-1, x_max=0.25))["z"]
    assert np.isnan(z[:, 0]).all()
    assert np.isfinite(z[:, 1]).all()


@pytest.mark.parametrize("steps", [200, 10**7])
@pytest.mark.parametrize(
    ("text", "start", "rate", "reason"),
    [
        ("log(x)", 1, 0.01, "undefined"),
        ("sqrt(x)", 1, 2, "undefined"),  # It lands on 0, which has a value but no slope.
        ("x^2", 1, 1.5, "diverged"),
        ("-x^2", 1, 0.5, "diverged"),
        ("exp(x^2) - exp(x)", 3, 1, "diverged"),
        ("cosh(x) - sinh(x)/2", 9, 1, "diverged"),  # ∞ − ∞
    ],
)
def test_undefined_is_not_diverged(text, start, rate, reason, steps):
    run = trained(**on_surface(text, [start], steps, rate=rate))
    assert run.state.stop_reason == reason
    assert np.isfinite([*run.state.frame_weights, *last_metrics(run).values()]).all()


@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if name.startswith("perturb")])
def test_a_nudge_over_the_edge_is_undefined_too(name):
    assert trained(**on_surface("x + 0*sqrt(x)", [1e-5], 50, name, 1e-9)).state.stop_reason == "undefined"


def test_an_overflow_on_the_way_to_a_level_value_is_harmless():
    run = trained(**on_surface("1/(1 + exp(-10x))", [0], 5, rate=100))
    assert (run.state.stop_reason, run.state.frame_weights) == ("steps", [-250])


def test_a_start_where_it_is_undefined_is_refused():
    with pytest.raises(InputError, match="start: the expression is undefined"):
        prepared(**on_surface("log(x)", [-1], 1))


def test_negative_values_are_no_divergence_and_x_alone_has_one_weight():
    run = trained(kind="function", expression="(x - 3)^2 - 1e13", rate=0.25)
    assert (run.state.stop_reason, last_metrics(run)["train_loss"]) == ("steps", -1e13)
    assert run.state.frame_weights == approx([3])
    curvature = landscape.curvature(run, None)
    assert (curvature["eigenvalues"], curvature["optimum"]["weights"]) == ([2], [3])
    assert landscape.cut(run, landscape.CutRequest(along="weight", resolution=3))["z"] + 1e13 == approx([4, 0, 4])


@pytest.mark.parametrize("text", ["x^2 - y^2", "x^2 + y", "x^2 + y^4", "x^2 + y^2 + sin(x)", "(x^2 + y^2)/(1 + x)"])
def test_only_a_quadratic_bowl_claims_an_optimum(text):
    assert landscape.curvature(trained(**on_surface(text, [1, 1], 0)), 0)["optimum"] is None


def on_preset(preset, rate, steps, name="sgd"):
    return trained(kind="function", preset=preset, optimizer={"name": name, "learning_rate": rate}, steps=steps)


def test_in_the_bowl_descent_goes_straight_and_in_the_ravine_it_zig_zags():
    x, y = on_preset("bowl", 0.1, 20).snapshots.T
    assert y / x == approx(y[0] / x[0])
    x, y = on_preset("ravine", 0.036, 20).snapshots.T
    assert (y[1:] * y[:-1] < 0).all()
    assert (x < 0).all()


def test_descent_lingers_at_the_saddle_and_then_leaves():
    losses = on_preset("saddle", 0.1, 200).log.metrics["train_loss"]
    assert np.sum(abs(losses) < 0.05) > 10
    assert losses[-1] == approx(-2)


def test_the_plateau_holds_plain_descent_but_not_adam():
    assert last_metrics(on_preset("plateau", 0.1, 100))["train_loss"] > 0.95
    assert last_metrics(on_preset("plateau", 0.1, 100, "adam"))["train_loss"] < 0.01


def test_the_classic_presets_have_their_known_minima():
    assert on_preset("rosenbrock", 1, 50, "newton").state.frame_weights == approx([1, 1])
    assert last_metrics(on_preset("rosenbrock", 0.001, 200))["train_loss"] > 1
    himmelblau = prepared(kind="function", preset="himmelblau").learner.objective_at(0)
    minima = np.array([[3, 2], [-2.805118, 3.131312], [-3.779310, -3.283186], [3.584428, -1.848126]])
    assert himmelblau.values(minima) == approx(0, abs=1e-9)
    assert last_metrics(on_preset("himmelblau", 0.01, 200))["train_loss"] == approx(0, abs=1e-9)


def test_on_the_bumpy_preset_noise_escapes_a_poor_minimum():
    def end(noise, seed):
        optimizer = {"learning_rate": 0.1, "schedule": {"name": "cosine"}}
        run = trained(kind="function", preset="bumpy", noise=noise, seed=seed, optimizer=optimizer, steps=600)
        return last_metrics(run)["train_loss"]

    noisy = np.array([end(2, seed) for seed in range(20)])
    assert end(0, 0) > 1 > noisy.max()
    assert np.sum(noisy < 0.05) >= 16
    assert noisy[0] < 0.05  # the default seed
