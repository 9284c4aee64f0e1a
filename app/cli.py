"""The `ravine` command. Imports are local, because every worker process loads this module too."""

import os
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

DATA_DIR = platformdirs.user_data_path("ravine")


@commands.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """See why neural networks learn. Without a command, `ravine` serves the playground."""
    if context.invoked_subcommand is None:
        commands(["serve"])


@commands.command()
def serve(
    host: Annotated[str, typer.Option(envvar="RAVINE_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="RAVINE_PORT", min=1, max=65535)] = 8000,
    data_dir: Annotated[Path, typer.Option(envvar="RAVINE_DATA_DIR", help="Where runs are kept.")] = DATA_DIR,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", envvar="RAVINE_NO_BROWSER", help="Do not open the playground.")
    ] = False,
    workers: Annotated[int, typer.Option(envvar="RAVINE_WORKERS", min=1, max=61, help="Processes that train.")] = 2,
    allowed_host: Annotated[
        list[str] | None, typer.Option(envvar="RAVINE_ALLOWED_HOST", help="A further name that visitors may use.")
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(envvar="RAVINE_SCHEDULER", metavar="ADDRESS", help="Train on this Dask scheduler's cluster."),
    ] = None,
) -> None:
    """Serve the playground and the REST API."""
    from app.launch import launch
    from app.settings import Settings

    settings = Settings(host, port, data_dir.expanduser(), workers, tuple(allowed_host or ()), scheduler=scheduler)
    launch(settings, not no_browser)


SpecFile = Annotated[typer.FileBinaryRead, typer.Argument(help="A spec as a JSON file, or - for standard input.")]
DataFile = Annotated[
    Path | None, typer.Option(envvar="RAVINE_DATA", exists=True, dir_okay=False, help="A table to train on.")
]
Server = Annotated[
    str | None, typer.Option(envvar="RAVINE_SERVER", metavar="URL", help="Train on this server, and print the link.")
]
Token = Annotated[str | None, typer.Option(envvar="RAVINE_TOKEN", help="With --server: act as this owner.")]


@commands.command()
def run(spec: SpecFile, data: DataFile = None, server: Server = None, token: Token = None) -> None:
    """Train one spec, and print the run as JSON. It needs no server."""
    from app.commands import carry_out

    carry_out("run", spec.read(), data, server, token)


@commands.command()
def sweep(spec: SpecFile, data: DataFile = None, server: Server = None, token: Token = None) -> None:
    """Train every cell of a sweep, and print the results as JSON. It needs no server."""
    from app.commands import carry_out

    carry_out("sweep", spec.read(), data, server, token)


def main() -> None:
    # One BLAS thread in every process: sums then round the same way wherever a step is computed.
    for library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[library] = "1"
    commands()
