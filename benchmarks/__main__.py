"""Each benchmark is a module with a `main`. It runs in a process of its own, so that none disturbs the next."""

import os
import subprocess
import sys
from importlib.util import find_spec

NAMES = ("server", "training", "optimizers", "surface", "diagnosis", "page")
NEED_JAX = ("training", "surface")

os.environ["OPENBLAS_NUM_THREADS"] = "1"
if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark called {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    if name in NEED_JAX and not find_spec("jax"):
        print("Skipped: it needs JAX. Install that with `.tools/bin/uv pip install jax`.")
    elif status := subprocess.call([sys.executable, "-c", f"from benchmarks.{name} import main; main()"]):
        sys.exit(status)
