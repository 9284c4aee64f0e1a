"""How a server is set up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from app.access.public import PublicAddress
from app.access.quotas import SHARED, Quota, Quotas

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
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
    class_key: str | None = field(default=None, repr=False)
    limits: Mapping[str, tuple[int | None, int | None]] = field(default_factory=dict)  # quotas: an owner's, the whole
    scheduler: str | None = None  # the address of a Dask scheduler, whose workers then do the training

    @property
    def is_shared(self) -> bool:
        """Whether other machines can reach it, straight or through a proxy, or it is to act as if they could."""
        return bool(self.public or self.class_key or {self.host, *self.allowed_hosts} - LOOPBACK)

    @property
    def quotas(self) -> Quotas:
        quotas = SHARED if self.is_shared else Quotas()
        for name, (owner, whole) in self.limits.items():
            usual = getattr(quotas, name)
            quotas = replace(quotas, **{name: Quota(owner or usual.owner, whole or usual.whole)})
        return quotas
