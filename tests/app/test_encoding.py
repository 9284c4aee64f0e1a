import json

import numpy as np
import pytest

from app.encoding import AT_ONCE, to_json


@pytest.mark.parametrize("shape", [(AT_ONCE + 1,), (2, AT_ONCE + 1), (AT_ONCE // 3 + 7, 3)])
def test_long_arrays_are_written_in_pieces_that_join_up(shape):
    array = np.arange(np.prod(shape)).reshape(shape) / 2
    whole = {"before": None, "array": array, "rows": [None, array[0]], "column": [array, array], "turned": array.T}
    plain = array.tolist()
    expected = {"before": None, "array": plain, "rows": [None, plain[0]], "column": [plain] * 2}
    assert json.loads(to_json(whole)) == expected | {"turned": array.T.tolist()}


def test_a_long_column_may_have_gaps():
    column = [np.zeros(AT_ONCE + 1), None, np.ones(AT_ONCE + 1)]
    assert json.loads(to_json({"weights": column}))["weights"] == [[0] * (AT_ONCE + 1), None, [1] * (AT_ONCE + 1)]
