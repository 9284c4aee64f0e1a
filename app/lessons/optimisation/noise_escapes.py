"""Noise in the gradient shakes descent out of poor minima and off plateaus."""

from app.lessons.lesson import Claim, Json, Lesson, Runs, Setup, Slider, last

BUMPY = {"preset": "bumpy"}
PLATEAU = {"expression": "x^2/2 + (1 - y^4/16)^2", "start": [-1.8, 0.05]}


def exact_and_noisy(surface: Json, noise: float) -> list[Json]:
    shared = {
        "kind": "function",
        "optimizer": {"learning_rate": 0.1, "schedule": {"name": "cosine"}},
        "stop": {"steps": 600},
        **surface,
    }
    return [{"title": "Exact gradients", **shared}, {"title": "Noisy gradients", "noise": noise, **shared}]


def noise_ends_lower(runs: Runs) -> bool:
    exact, noisy = runs
    return last(noisy) < last(exact) / 2


def on_surface(title: str, surface: Json, noise: float, name: str) -> Setup:
    return Setup(
        title=title,
        runs=exact_and_noisy(surface, noise),
        panels=["terrain", "error"],
        controls=[Slider("noise", low=0.01, high=5), Slider("seed", "Seed", low=0, high=20, step=1)],
        claims=[
            Claim(
                "Noisy gradients end below half the error of exact ones.",
                noise_ends_lower,
                "With very little noise they do not.",
                [{}, {"noise": 0.05}],
            )
        ],
        numbers=lambda runs: {f"{name}_exact": last(runs[0]), f"{name}_noisy": last(runs[1])},
    )


LESSON = Lesson(
    place=1,
    title="Noise escapes",
    question="Can a noisy gradient beat the exact one?",
    text=r"""
        Stochastic gradient descent looks at a few examples at a time, so each gradient is the true one plus an error.
        Here we imitate that on a surface that you can see whole, by adding random noise $\xi$:

        $$\Delta \mathbf{w} = -\varepsilon \, (\nabla E + \xi)$$

        **A poor minimum.** Exact descent only ever goes downhill. It rolls into a shallow dip and stays there, at an
        error of [[dip_exact]]. The noisy run sometimes steps uphill. It is shaken out of shallow dips more easily than
        out of deep ones, and ends at [[dip_noisy]].

        **A plateau.** In the second tab the ground is almost level, so the exact run stalls there, at
        [[flat_exact]]. The noisy run wanders until it finds an edge, slides down, and ends at [[flat_noisy]].

        The shaking that frees a run also stops it from settling. So the rate $\varepsilon$ falls to zero during these
        runs: explore first, settle later. Nothing guarantees the deepest minimum: it is only made more likely.
    """,
    predict="Turn the noise down to 0.05. Will a little noise do the same job?",
    answer="""
        No. The run trembles, and ends where the exact one does. The kicks must be large enough to cross the ridge, or
        the plateau, before the rate has died away.
    """,
    setups=[on_surface("A poor minimum", BUMPY, 2, "dip"), on_surface("A plateau", PLATEAU, 1, "flat")],
)
