"""On a busy machine, BLAS's threads wait for each other far longer than scoring's small solves take."""

from contextlib import AbstractContextManager
from functools import cache

import numpy  # noqa: F401  The controller finds only the libraries that are loaded.
from threadpoolctl import ThreadpoolController


def one_blas_thread() -> AbstractContextManager[object]:
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
