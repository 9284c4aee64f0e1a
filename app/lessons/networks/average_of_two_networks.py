"""With hidden layers the good weights no longer form a convex set."""

from app.lessons.lesson import Changes, Choice, Claim, Json, Lesson, Runs, Setup, Slider, last


def from_seed(title: str, seed: int) -> Json:
    return {
        "title": title,
        "seed": seed,
        "data": {"name": "moons", "points": 200, "seed": 0},
        "model": {"hidden": [6, 6]},
        "optimizer": {"learning_rate": 0.2},
        "stop": {"steps": 2000},
    }


def numbers(runs: Runs) -> dict[str, float]:
    first, second = runs
    average = (first.weights_at(first.last_step) + second.weights_at(second.last_step)) / 2
    [error], _ = first.network.model.measure(first.network.data.training, average[None])
    return {"first": last(first), "second": last(second), "average": error}


def average_is_far_worse(runs: Runs) -> bool:
    errors = numbers(runs)
    return errors["average"] > 5 * max(errors["first"], errors["second"])


def other_starts(seed: int) -> list[Changes]:
    return [{"seed": 2 * seed}, {"seed": 2 * seed + 1}]


LESSON = Lesson(
    place=2,
    title="The average of two networks",
    question="Is the average of two good networks good?",
    text=r"""
        For a perceptron it is. If two weight vectors both get an example right, so does every point between them. The
        good weights form one convex region, and the proof of convergence relies on that: each update moves closer to
        *all* the generously good weights at once.

        Now train a network with hidden layers twice, on the same data but from different starts. The errors end at
        [[first]] and [[second]]. Then walk along the straight line from one solution to the other:

        $$\mathbf{w}(s) = (1 - s) \, \mathbf{w}_A + s \, \mathbf{w}_B$$

        Halfway, the error is [[average]]. There is a hill between the two valleys.

        Hidden units have no fixed jobs. Swap two of them, together with their weights, and the network computes what
        it did before. So the first unit of A may do the work of the fourth unit of B, and their average does neither
        job. Select each run in turn, and compare the units in the diagram.

        Getting closer to one solution can now mean getting further from another, so the perceptron’s proof fails. We
        need a different measure of progress: not that the *weights* approach good weights, but that the *outputs*
        approach their targets.
    """,
    predict="Take the hidden layers away. Can there still be a hill between two runs?",
    answer="""
        No. A single logistic neuron’s cross-entropy is convex: between two points it is never higher than at the
        higher end. Both runs now end at the same weights, but those can only draw a straight line.
    """,
    setups=[
        Setup(
            runs=[from_seed("Network A", 0), from_seed("Network B", 1)],
            panels=["between", "network"],
            controls=[
                Choice("Hidden", {"Two layers": {"model.hidden": [6, 6]}, "None": {"model.hidden": []}}),
                Slider("seed", "Start (seed)", low=0, high=20, step=1),
            ],
            claims=[
                Claim(
                    "The average of two trained networks has over five times the error of either.",
                    average_is_far_worse,
                    "The average of two single neurons does not.",
                    {"model.hidden": []},
                )
            ],
            numbers=numbers,
            view={"columns": True, "selected": 0},
            reseeded=other_starts,
        )
    ],
)
