"""The kind `boltzmann`: a general machine, a restricted one, or a stack of those that becomes a classifier."""

from engine.boltzmann import pictures, restricted
from engine.boltzmann.defaults import learner_of, set_up
from engine.kinds import Kind
from engine.recording import record
from engine.spec.boltzmann import BoltzmannSpec


def _warm_up() -> None:
    for machine in ("general", "restricted"):
        spec = BoltzmannSpec.model_validate({"machine": machine, "data": {"name": "pair"}, "stop": {"steps": 1}})
        weights = record(set_up(spec), 1e6).weights_at(0)
    restricted.dream(restricted.machine_in(weights, 2, 1), 1, 1, 0)


KIND = Kind(
    prepare=lambda spec, _: set_up(spec),
    learner=learner_of,
    overview=pictures.overview,
    parts={
        "distribution": pictures.distribution,
        "states": pictures.states,
        "phases": pictures.phases,
        "filters": pictures.filters,
        "reconstructions": pictures.reconstructions,
        "samples": pictures.samples,
    },
    warm_up=_warm_up,
)
