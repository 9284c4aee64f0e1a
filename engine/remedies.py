"""Fill in the remedies' defaults, and refuse what they cannot be combined with."""

from operator import attrgetter

import numpy as np

from engine.data.catalog import data_set
from engine.errors import require
from engine.learners.on_network import NetworkDescent
from engine.optimizers.catalog import OPTIMIZERS
from engine.spec.data import BuiltinData
from engine.spec.fields import filled
from engine.spec.network import NetworkSpec

USUAL_NOISE, LEAST_NOISE = 0.2, 0.01  # of the targets' deviation

# For each way of averaging, the fields that it cannot be combined with, and the values that turn them off.
SETTLING_RULES = {"stop.min_gradient": None, "stop.min_change": None}
EXCLUDED_BY: dict[str, dict[str, object]] = {
    "ensemble": {**SETTLING_RULES},
    "posterior": {
        **SETTLING_RULES,
        "ensemble": None,
        "model.dropout": 0,
        "stop.patience": None,
        "stop.target_loss": None,
        "edits": [],
    },
}


def with_convolution_defaults(spec: NetworkSpec, inputs: int) -> NetworkSpec:
    if not (convolution := spec.model.convolution):
        return spec
    image = data_set(spec.data.name).image if isinstance(spec.data, BuiltinData) else None
    shape = convolution.shape or (list(image) if image and np.prod(image) == inputs else [inputs])
    require(np.prod(shape) == inputs, "model.convolution.shape", f"expected a shape of {inputs:,} inputs in all")
    fits = convolution.size <= min(shape)
    require(fits, "model.convolution.size", f"a filter must fit within the inputs: expected at most {min(shape)}")
    name = spec.optimizer.name
    require(OPTIMIZERS[name].takes_convolution, "optimizer.name", f"{name} does not work with model.convolution")
    convolution = filled(convolution, shape=shape, pool=len(shape) == 1)
    return spec.model_copy(update={"model": spec.model.model_copy(update={"convolution": convolution})})


def with_averaging_defaults(spec: NetworkSpec, plain: NetworkDescent) -> NetworkSpec:
    """`plain` is the same run without an ensemble or a posterior."""
    for remedy, excluded in EXCLUDED_BY.items():
        for field, off in excluded.items() if getattr(spec, remedy) else ():
            require(
                attrgetter(field)(spec) == off, field, f"it cannot be combined with {remedy}: leave one of them out"
            )
    if not (posterior := spec.posterior):
        return spec
    _check_posterior(spec, plain)
    burn_in = plain.last_step // 2 if posterior.burn_in is None else posterior.burn_in
    left = max(0, plain.last_step - burn_in)
    enough = posterior.samples <= left
    require(enough, "posterior.samples", f"only {left:,} steps follow the burn-in: take fewer samples, or more steps")
    noise = _likely_noise(plain) if spec.loss == "squared" and not posterior.noise else None
    return spec.model_copy(update={"posterior": filled(posterior, burn_in=burn_in, noise=noise)})


def _check_posterior(spec: NetworkSpec, plain: NetworkDescent) -> None:
    assert spec.posterior
    require(plain.phases[0].rule.batch == plain.rows, "batch_size", "Bayesian fitting needs 'full'")
    require(spec.loss != "hinge", "loss", "Bayesian fitting needs a likelihood: squared or cross_entropy")
    require(spec.loss == "squared" or not spec.posterior.noise, "posterior.noise", "it applies to squared error only")
    quadratic = plain.objective_at(0).quadratic
    has_prior = spec.penalty.l2 or (quadratic and quadratic.eigenvalues.min() > 0)
    require(has_prior, "penalty.l2", "Bayesian fitting of this model needs a prior: expected a value above 0")


def _likely_noise(plain: NetworkDescent) -> float:
    """What a linear model leaves unexplained. For others, a guess."""
    training, optimum = plain.data.training, plain.objective_at(0).optimum
    deviation = np.sqrt(training.targets.var(axis=0).mean()) or 1
    noise = USUAL_NOISE * deviation
    if optimum is not None and (freedom := training.targets.size - plain.size) > 0:
        squares = 2 * plain.rows * plain.model.measure(training, optimum[None])[0][0]
        noise = max(np.sqrt(squares / freedom), LEAST_NOISE * deviation)
    return float(f"{np.clip(noise * np.sqrt(plain.data.loss_scale), 1e-50, 1e50):.2g}")
