"""How a server is set up."""

from dataclasses import dataclass
from pathlib import Path

from app.public import PublicAddress

MAX_BODY_BYTES = 32 * 2**20
MAX_UPLOAD_BYTES = 64 * 2**20
MAX_COMPARED = 8  # runs in one picture

# In a wheel, static/ and templates/ lie inside this package; in a checkout, beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    data_dir: Path
    workers: int
    allowed_hosts: tuple[str, ...] = ()
    public: PublicAddress | None = None
    scheduler: str | None = None  # the address of a Dask scheduler, whose workers then do the training
