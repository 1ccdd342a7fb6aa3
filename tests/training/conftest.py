import sys

import pytest


@pytest.fixture(autouse=True)
def one_thread():
    """Threads only slow such tiny networks down, and other tests want the cores."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
