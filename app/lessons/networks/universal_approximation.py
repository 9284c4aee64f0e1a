"""One hidden layer fits a smooth function as closely as you like, and the error falls about as 1/m."""

from app.lessons.lesson import Choice, Claim, Json, Lesson, Runs, Setup, last

WIDTHS = (1, 2, 4, 8, 16, 32)


def of_width(units: int) -> Json:
    return {
        "title": f"m = {units}",
        "data": {"name": "bumps", "points": 300, "scale": "standardize"},
        "model": {"hidden": [units], "init_scale": 2},
        "optimizer": {"name": "adam", "learning_rate": 0.05, "schedule": {"name": "cosine"}},
        "batch_size": 32,
        "stop": {"steps": 4000},
    }


def numbers(runs: Runs) -> dict[str, float]:
    return {f"error_{units}": last(run) for units, run in zip(WIDTHS, runs, strict=True) if units in (1, 4, 16, 32)}


def keeps_up_with_one_over_m(runs: Runs) -> bool:
    return all(last(run) < 2 * last(runs[0]) / units for units, run in zip(WIDTHS, runs, strict=True))


LESSON = Lesson(
    place=6,
    title="Universal approximation",
    question="Can one hidden layer fit anything?",
    text=r"""
        A tanh unit is a soft step across the plane. Two opposed steps make a ridge, crossing ridges make a hill, and
        enough hills make any landscape. So one hidden layer of $m$ units,

        $$y = b + \sum_{j=1}^{m} v_j \tanh(\mathbf{w}_j \cdot \mathbf{x} + b_j)$$

        can match any continuous function on a bounded region as closely as you like. This is *universal
        approximation*.

        How many units does it take? Barron proved that for a smooth enough function, the best squared error is at most
        $C / m$. The constant $C$ grows with how much the function wiggles.

        Here the target has six hills and hollows. One unit leaves an error of [[error_1]], 4 leave [[error_4]], 16
        leave [[error_16]] and 32 leave [[error_32]]. On logarithmic axes $1/m$ is a straight line, and the dots keep
        up with it or beat it. Select the runs in turn to watch the landscape take shape.

        The theorem says that good weights *exist*. It does not say that training finds them, or that they suit new
        examples.
    """,
    predict="Give every network only 40 updates. Does the error still follow the 1/m line?",
    answer="""
        No. The dots lie scattered, far above it. The wide networks could still represent the landscape, but they
        have had no time to find the weights.
    """,
    setups=[
        Setup(
            runs=[of_width(units) for units in WIDTHS],
            panels=["scaling", "decision"],
            controls=[Choice("Updates", {f"{steps:,}": {"stop.steps": steps} for steps in (40, 400, 4000)})],
            claims=[
                Claim(
                    "With m units, the error is at most twice that of one unit divided by m.",
                    keeps_up_with_one_over_m,
                    "After only 40 updates it is not.",
                    {"stop.steps": 40},
                )
            ],
            numbers=numbers,
            view={"columns": True, "options": {"scaling": {"guide": "inverse"}}},
        )
    ],
)
