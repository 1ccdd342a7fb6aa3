"""The distances between tokens that the encoder tells apart.

DeBERTa was trained with a row for every distance up to 128. Far rows are much alike, so they are averaged
into 63 buckets: a quarter less work, for a change in the classifier's log odds of about 0.1.
"""

import numpy as np
from numpy.typing import NDArray

MAX_TOKENS = 320
_DISTANCES = np.arange(1 - MAX_TOKENS, MAX_TOKENS)


def _bucketed(exact: int, farthest: int, far_buckets: int) -> NDArray[np.int32]:
    size = np.maximum(abs(_DISTANCES), 1)
    far = exact + np.ceil(np.log(size / exact) / np.log(farthest / exact) * far_buckets)
    return np.where(size <= exact, _DISTANCES, np.sign(_DISTANCES) * far).astype(np.int32)


TRAINED_ROWS = _bucketed(128, 511, 127) + 256
BUCKETS = _bucketed(16, MAX_TOKENS, 15) + 31


def buckets_of(tokens: int) -> NDArray[np.int32]:
    """A row for each query, and a column for each key."""
    places = np.arange(tokens)
    buckets: NDArray[np.int32] = BUCKETS[places[:, None] - places + MAX_TOKENS - 1]
    return buckets
