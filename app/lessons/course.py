"""Finding the lessons, and the numbers in their prose."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from app.lessons.lesson import Lesson
from app.store.runs import NotFoundError

CHAPTERS = ("neuron", "perceptrons", "networks", "optimisation", "classification", "generalisation", "architectures")


@dataclass(frozen=True)
class Entry:
    slug: str
    chapter: str  # its title, which is its package's docstring
    lesson: Lesson


@cache
def course() -> dict[str, Entry]:
    """In the order of reading. A lesson's slug is its file's name."""
    entries = []
    for package in (import_module(f"app.lessons.{name}") for name in CHAPTERS):
        names = (module.name for module in pkgutil.iter_modules(package.__path__))
        lessons = {name: import_module(f"{package.__name__}.{name}").LESSON for name in names}
        ordered = sorted(lessons.items(), key=lambda pair: pair[1].place)
        entries += [Entry(name.replace("_", "-"), str(package.__doc__), lesson) for name, lesson in ordered]
    return {entry.slug: entry for entry in entries}


def entry_of(slug: str) -> Entry:
    if slug not in course():
        raise NotFoundError("There is no lesson of this name.")
    return course()[slug]


@cache
def numbers_of(slug: str) -> dict[str, float | str]:
    """This trains the lesson's runs, once."""
    found = (setup.numbers(setup.train()) for setup in entry_of(slug).lesson.setups)
    return {name: value for numbers in found for name, value in numbers.items()}
