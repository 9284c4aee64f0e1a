"""Names for the arrays that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]  # always float64
Flags = NDArray[np.bool]
Integers = NDArray[np.int64]
Arrays = dict[str, NDArray[Any]]
