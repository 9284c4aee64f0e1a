"""Fill in the remedies' defaults, and refuse what they cannot be combined with."""

import numpy as np

from engine.data.catalog import data_set
from engine.errors import require
from engine.learners.on_network import NetworkDescent
from engine.spec.data import BuiltinData
from engine.spec.fields import filled
from engine.spec.network import NetworkSpec

USUAL_NOISE, LEAST_NOISE = 0.2, 0.01  # of the targets' deviation


def with_convolution_defaults(spec: NetworkSpec, inputs: int) -> NetworkSpec:
    if not (convolution := spec.model.convolution):
        return spec
    image = data_set(spec.data.name).image if isinstance(spec.data, BuiltinData) else None
    shape = convolution.shape or (list(image) if image and np.prod(image) == inputs else [inputs])
    require(np.prod(shape) == inputs, "model.convolution.shape", f"expected a shape of {inputs:,} inputs in all")
    fits = convolution.size <= min(shape)
    require(fits, "model.convolution.size", f"a filter must fit within the inputs: expected at most {min(shape)}")
    activity = spec.optimizer.name == "perturb_activity"
    require(not activity, "optimizer.name", "perturb_activity does not work with model.convolution")
    convolution = filled(convolution, shape=shape, pool=len(shape) == 1)
    return spec.model_copy(update={"model": spec.model.model_copy(update={"convolution": convolution})})


def with_averaging_defaults(spec: NetworkSpec, plain: NetworkDescent) -> NetworkSpec:
    """`plain` is the same run without an ensemble or a posterior."""
    if spec.ensemble or spec.posterior:
        for rule in ("min_gradient", "min_change"):
            require(not getattr(spec.stop, rule), f"stop.{rule}", "it does not apply to an ensemble or a posterior")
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
    others = {
        "ensemble": spec.ensemble,
        "model.dropout": spec.model.dropout,
        "stop.patience": spec.stop.patience,
        "stop.target_loss": spec.stop.target_loss is not None,
        "edits": spec.edits,
    }
    for field, given in others.items():
        require(not given, field, "it cannot be combined with Bayesian fitting (posterior)")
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
