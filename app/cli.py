"""The `ravine` command. Imports are lazy, because every worker process loads this module too."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import platformdirs
import typer

lazy from app.access.class_key import checked
lazy from app.access.public import PublicAddress
lazy from app.commands import carry_out
lazy from app.launch import launch
lazy from app.settings import Settings
lazy from app.store.backup import back_up
lazy from app.store.database import StoreError

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

DATA_DIR = platformdirs.user_data_path("ravine")
DataDir = Annotated[Path, typer.Option(envvar="RAVINE_DATA_DIR", help="Where runs are kept.")]


def _quota(variable: str, help: str) -> Any:
    return typer.Option(envvar=variable, min=1, max=10**9, help=help, rich_help_panel="Quotas")


@commands.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """See why neural networks learn. Without a command, `ravine` serves the playground."""
    if context.invoked_subcommand is None:
        commands(["serve"])


@commands.command()
def serve(
    host: Annotated[str, typer.Option(envvar="RAVINE_HOST", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="RAVINE_PORT", min=1, max=65535)] = 8000,
    data_dir: DataDir = DATA_DIR,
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
    public_url: Annotated[
        str | None,
        typer.Option(envvar="RAVINE_PUBLIC_URL", metavar="URL", help="The address at which a proxy serves Ravine."),
    ] = None,
    class_key: Annotated[
        str | None,
        typer.Option(
            envvar="RAVINE_CLASS_KEY", help="It takes this to start work. On a network, one is made if none is set."
        ),
    ] = None,
    owner_jobs: Annotated[int | None, _quota("RAVINE_OWNER_JOBS", "One owner's unfinished runs and sweeps.")] = None,
    owner_storage: Annotated[int | None, _quota("RAVINE_OWNER_STORAGE", "One owner's stored MiB.")] = None,
    owner_rate: Annotated[int | None, _quota("RAVINE_OWNER_RATE", "One owner's requests a second.")] = None,
    max_jobs: Annotated[int | None, _quota("RAVINE_MAX_JOBS", "Everybody's unfinished runs and sweeps.")] = None,
    max_storage: Annotated[int | None, _quota("RAVINE_MAX_STORAGE", "Everybody's stored MiB.")] = None,
    max_rate: Annotated[int | None, _quota("RAVINE_MAX_RATE", "Everybody's requests a second.")] = None,
) -> None:
    """Serve the playground and the REST API."""
    gc.disable()  # until `launch` has all in place: searching the libraries for garbage takes a sixth of the start
    try:
        public, key = PublicAddress.parse(public_url) if public_url else None, class_key and checked(class_key)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    limits = {"jobs": (owner_jobs, max_jobs), "storage": (owner_storage, max_storage), "rate": (owner_rate, max_rate)}
    hosts = tuple(allowed_host or ())
    launch(
        Settings(host, port, data_dir.expanduser(), workers, hosts, public, key or None, limits, scheduler),
        not no_browser,
    )


@commands.command()
def backup(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder for the copy.")], data_dir: DataDir = DATA_DIR
) -> None:
    """Copy all runs, sweeps and uploads, also while the server is running. To restore them, serve the copy."""
    try:
        saved = back_up(data_dir.expanduser(), folder.expanduser())
    except StoreError as error:
        sys.exit(str(error))
    print(
        f"{folder} holds the backup. Saved runs: {saved:,}. To restore it, serve it with --data-dir.", file=sys.stderr
    )


SpecFile = Annotated[typer.FileBinaryRead, typer.Argument(help="A spec as a JSON file, or - for standard input.")]
DataFile = Annotated[
    Path | None, typer.Option(envvar="RAVINE_DATA", exists=True, dir_okay=False, help="A table to train on.")
]
Server = Annotated[
    str | None,
    typer.Option(
        envvar="RAVINE_SERVER", metavar="URL", help="Train on this server, given by its address or join link."
    ),
]
Token = Annotated[str | None, typer.Option(envvar="RAVINE_TOKEN", help="With --server: act as this owner.")]


@commands.command()
def run(spec: SpecFile, data: DataFile = None, server: Server = None, token: Token = None) -> None:
    """Train one spec, and print the run as JSON. It needs no server."""
    carry_out("run", spec.read(), data, server, token)


@commands.command()
def sweep(spec: SpecFile, data: DataFile = None, server: Server = None, token: Token = None) -> None:
    """Train every cell of a sweep, and print the results as JSON. It needs no server."""
    carry_out("sweep", spec.read(), data, server, token)


def main() -> None:
    # One BLAS thread in every process: sums then round the same way wherever a step is computed.
    for library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[library] = "1"
    commands()
