"""A progress bar on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress_bar(shown: bool = True) -> Iterator[Callable[[float, float], None]]:
    """Gives a function to call with how much is done, of how much."""
    # In a notebook, rich's own display would need ipywidgets. Its output area redraws a line as a terminal does.
    in_notebook = Console().is_jupyter
    console = Console(stderr=True, force_jupyter=False, force_terminal=in_notebook or None, quiet=not shown)
    with Progress(console=console, disable=not shown, redirect_stdout=False, redirect_stderr=False) as progress:
        bar = progress.add_task("Preparing", total=None)
        yield lambda done, total: progress.update(bar, description="Training", completed=done, total=total)
