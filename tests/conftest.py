from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture
def real_data():
    """The folder of real CMV data, which is not part of the repository."""
    if not REAL_DATA.is_dir():
        pytest.skip("the real CMV data is not beside this checkout")
    return REAL_DATA


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """No test sees the user's keys, servers or fidelity cards, and none downloads a data set."""
    nowhere = (tmp_path_factory.getbasetemp() / "no-downloads").as_uri()
    for address in ("ARENA_PUBLIC_DATA_URL", "ARENA_WINNING_ARGS_URL"):
        monkeypatch.setenv(address, nowhere)
    monkeypatch.setenv("ARENA_HOME", str(tmp_path_factory.mktemp("home")))
    for provider in ("OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
        monkeypatch.delenv(f"{provider}_BASE_URL", raising=False)
