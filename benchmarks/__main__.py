"""Each benchmark is a module with a `main`. It runs in a process of its own, so that none disturbs the next."""

import os
import subprocess
import sys
from importlib.util import find_spec

NAMES = (
    "server",
    "hall",
    "soak",
    "limits",
    "everything",
    "training",
    "optimizers",
    "surface",
    "diagnosis",
    "page",
    "uploads",
    "remedies",
    "sweeps",
    "turns",
    "exports",
    "lessons",
    "kinds",
    "boltzmann",
    "rnn",
    "window",
)
PEERS = {
    "training": "jax",
    "surface": "jax",
    "sweeps": "jax",
    "boltzmann": "sklearn",
    "rnn": "torch",
}

os.environ["OPENBLAS_NUM_THREADS"] = "1"
if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark called {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    if name in PEERS and not find_spec(PEERS[name]):
        print(f"Skipped: it needs {PEERS[name]}. Install the peers with `.tools/bin/uv sync --inexact --group peers`.")
    elif status := subprocess.call([sys.executable, "-c", f"from benchmarks.{name} import main; main()"]):
        sys.exit(status)
