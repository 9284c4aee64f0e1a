"""A Boltzmann machine learns a distribution by matching correlations. Parity needs hidden units."""

from app.lessons.lesson import Choice, Claim, Lesson, Runs, Setup
from engine.boltzmann.pictures import distribution
from engine.recording import Recording
from engine.views.focus import Focus

EVEN = [0b000, 0b011, 0b101, 0b110]


def belief_in_the_data(run: Recording, step: int) -> float:
    found = distribution(run, run.open([step])[0], Focus())
    assert found
    return float(found["exact"][EVEN].sum())


def numbers(runs: Runs) -> dict[str, str]:
    [run] = runs
    return {"before": f"{belief_in_the_data(run, 0):.0%}", "after": f"{belief_in_the_data(run, run.last_step):.0%}"}


LESSON = Lesson(
    place=3,
    title="Boltzmann machines",
    question="Can a network learn to dream its data?",
    text=r"""
        Take a Hopfield net and let its units flip at random, uphill too, though less often. Left to run, it visits each
        state with a probability that depends only on the energy:

        $$p(\mathbf{s}) \propto e^{-E(\mathbf{s})}$$

        So it *generates* patterns, and learning means making them like the data. The gradient of the log-likelihood is
        remarkably simple. Measure how often two units are on together, once with the *visible* units clamped to the
        data, and once with the machine running free:

        $$\Delta w_{ij} = \varepsilon (\langle s_i s_j \rangle_\text{data} - \langle s_i s_j \rangle_\text{free})$$

        The first term lowers the energy of the data. The second raises that of whatever the machine dreams. Learning
        stops when the two agree.

        The data here is three bits with an even sum: 000, 011, 101 and 110. Four *hidden* units may take any role that
        helps. The machine’s belief in those four patterns rises from [[before]] to [[after]]. It is small enough to sum
        over every state. Larger ones must estimate both terms by sampling, which is slow and noisy.
    """,
    predict="Take the hidden units away. Can three linked units learn the rule?",
    answer="""
        No. In this data, any *two* bits look like independent coins, and a weight sees only two. All eight patterns end
        equally likely.
    """,
    setups=[
        Setup(
            runs=[
                {
                    "kind": "boltzmann",
                    "machine": "general",
                    "title": "Parity",
                    "data": {"name": "parity"},
                    "model": {"hidden": [4]},
                    "rule": "exact",
                    "learning_rate": 1,
                    "stop": {"steps": 1000},
                }
            ],
            panels=["boltzmann-distribution", "boltzmann-phases", "boltzmann-likelihood"],
            controls=[Choice("Hidden", {"None": {"model.hidden": [0]}, "Four": {"model.hidden": [4]}})],
            claims=[
                Claim(
                    "With hidden units, the machine comes to give most of its probability to the four even patterns.",
                    lambda runs: belief_in_the_data(runs[0], runs[0].last_step) > 0.8,
                    "Without them it cannot.",
                    {"model.hidden": [0]},
                )
            ],
            numbers=numbers,
        )
    ],
)
