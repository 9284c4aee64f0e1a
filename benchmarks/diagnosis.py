"""How often the diagnosis is right on a seeded family of runs, and how fast it is."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import httpx
import numpy as np

from benchmarks.recipes import RATE, RECIPES, Fields, nested, trained
from benchmarks.report import post_run, seconds, show
from benchmarks.serving import Server
from engine.diagnosis.findings import Finding, diagnose

REPORTED_SEEDS = range(1000, 1030)  # The thresholds were chosen on seeds below 100.
LARGEST_PRESETS: dict[str, Fields] = {
    "digits": {"data.name": "digits", "model.hidden": [32], RATE: 0.2, "batch_size": 32},
    "spiral": {"data.name": "spiral", "model.hidden": [12, 12], RATE: 0.1, "batch_size": 20, "stop.steps": 10000},
    "six layers": {"data.name": "circle", "model.hidden": [8] * 6, RATE: 0.03, "batch_size": 20},
}
FAULTS: list[Fields] = [
    {RATE: 30},
    {RATE: 1e-5},
    {"optimizer.name": "conjugate_gradient", RATE: 1},
    {"optimizer.name": "adam", RATE: 3},
    {"model.init_scale": 100},
    {"model.init": "zeros", "penalty.l2": 1, RATE: 1e-5},
]


@dataclass(frozen=True)
class Verdict:
    label: str
    fields: Fields
    findings: list[Finding]

    @property
    def right(self) -> bool:
        codes = [finding.code for finding in self.findings]
        return not codes if self.label == "healthy" else self.label in codes


def family(seeds: range) -> Iterator[tuple[str, Fields]]:
    """One run of each recipe for each seed."""
    for seed in seeds:
        for kind, (label, recipes) in enumerate(RECIPES.items()):
            for index, recipe in enumerate(recipes):
                yield label, recipe(np.random.default_rng([seed, kind, index]))


def verdicts(seeds: range) -> list[Verdict]:
    return [Verdict(label, fields, diagnose(trained(fields))) for label, fields in family(seeds)]


def rates(judged: list[Verdict]) -> tuple[float, float]:
    """The share of sick runs whose cause was named, and of healthy runs that got any finding."""
    sick = [each.right for each in judged if each.label != "healthy"]
    return float(np.mean(sick)), float(np.mean([not each.right for each in judged if each.label == "healthy"]))


def show_accuracy(judged: list[Verdict]) -> None:
    groups = defaultdict(list)
    for each in judged:
        groups[each.label].append(each)
    print(f"{'':<20}{'runs':>6}{'right':>7}{'first':>7}{'fixed':>7}{'others':>8}")
    for label, group in groups.items():
        first = sum(each.findings[0].code == label for each in group if each.findings)
        fixed = sum(found.code == label and found.fix is not None for each in group for found in each.findings)
        others = sum(any(found.code != label for found in each.findings) for each in group)
        print(f"{label:<20}{len(group):>6}{sum(each.right for each in group):>7}{first:>7}{fixed:>7}{others:>8}")
    right, alarms = rates(judged)
    show("Right cause", 100 * right, "%", at_least=90)
    show("False alarms", 100 * alarms, "%", at_most=5)


def milliseconds(client: httpx.Client, spec: Fields) -> float:
    """For the first request about a finished run, which also loads it from the store."""
    path = f"/runs/{post_run(client, spec)['id']}/diagnosis"
    return 1000 * seconds(lambda: client.get(path).raise_for_status())


def main() -> None:
    show_accuracy(verdicts(REPORTED_SEEDS))
    with Server() as server, server.client() as client:
        times = []
        for _, fields in family(REPORTED_SEEDS[:4]):
            times.append(milliseconds(client, nested(fields)))
        for name, percentile in {"median": 50, "p95": 95, "slowest": 100}.items():
            show(f"GET a diagnosis: {name}", float(np.percentile(times, percentile)), "ms", at_most=300)
        for name, fields in LARGEST_PRESETS.items():
            slowest = max(milliseconds(client, nested(fields | fault)) for fault in FAULTS)
            show(f"GET a diagnosis, slowest fault: {name}", slowest, "ms", at_most=300)
