"""The kind `rnn`: a recurrent network, trained by backpropagation through time."""

from engine.experiment import Experiment
from engine.kinds import Kind
from engine.learners.on_gradient import GRADIENT_OPTIMIZERS
from engine.learners.settling import settle
from engine.recording import record
from engine.recurrent import views
from engine.recurrent.learner import RecurrentDescent
from engine.recurrent.limits import MAX_PROMPT, MAX_TEXT
from engine.recurrent.model import SequenceModel
from engine.recurrent.tasks import draw_task, split
from engine.spec.fields import filled
from engine.spec.rnn import RnnData, RnnSpec
from engine.spec.run import at_rate
from engine.spec.training import Stop

USUAL_UNITS = {"text": 64, "memory": 16, "addition": 8}
USUAL_FORGET_BIAS = {"text": 1.0, "memory": 4.0, "addition": 1.0}
USUAL_STEPS = {"text": 3000, "memory": 600, "addition": 600}
# A few steps' trial cannot tell rates apart on a task that starts on a plateau, so `auto` is a table.
USUAL_RATES = {"sgd": 0.5, "gains": 0.1, "momentum": 0.1, "nesterov": 0.1, "adagrad": 0.1, "rmsprop": 0.003}
OTHER_RATE = 0.01


def _draw(spec: RnnSpec) -> tuple[Experiment, RecurrentDescent]:
    data, table = draw_task(spec.data, spec.seed)
    stop = spec.stop if spec.stop.epochs is not None else filled(spec.stop, steps=USUAL_STEPS[data.task])
    shape = filled(spec.model, units=USUAL_UNITS[data.task], forget_bias=USUAL_FORGET_BIAS[data.task])
    spec, parts = (
        spec.model_copy(update={"data": data, "model": shape, "stop": stop}),
        split(len(table.x), data.held_out),
    )
    model = SequenceModel(spec, table, parts)
    start = model.net.draw_weights(shape.gain, shape.forget_bias or 0, spec.seed)
    return Experiment(spec, table, parts, start), RecurrentDescent(spec, model, len(model.training.inputs), start)


def _prepare(spec: RnnSpec) -> Experiment:
    if spec.optimizer.learning_rate == "auto":
        spec = at_rate(spec, USUAL_RATES.get(spec.optimizer.name, OTHER_RATE))
    return settle(spec, _draw)


def _learner(experiment: Experiment) -> RecurrentDescent:
    spec = experiment.spec
    assert isinstance(spec, RnnSpec)
    assert experiment.table
    model = SequenceModel(spec, experiment.table, experiment.parts)
    return RecurrentDescent(spec, model, len(model.training.inputs), experiment.start)


KIND = Kind(
    prepare=lambda spec, _: _prepare(spec),
    learner=_learner,
    overview=views.overview,
    parts={"unrolled": views.unrolled, "lags": views.lags, "matrix": views.matrix, "sample": views.sample},
    views={"lags": views.lag_history},
    catalog=lambda: {"optimizers": GRADIENT_OPTIMIZERS, "max_text": MAX_TEXT, "max_prompt": MAX_PROMPT},
    warm_up=lambda: record(_prepare(RnnSpec(data=RnnData(task="addition"), stop=Stop(steps=1))), 1e9),
)
