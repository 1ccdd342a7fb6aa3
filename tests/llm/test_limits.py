import pytest

from arena.core.errors import InputError, RunStopped
from arena.llm.asking import Answer
from arena.llm.prices import Price, load_prices
from arena.runs.usage import read_usage
from tests.support import loopback
from tests.support.calling import APIS, call, call_many
from tests.support.loopback import Loopback

PRICES = "mock: {input: 2, cached: 0.2, cache_write: 2.5, output: 10}\n"


@pytest.fixture
def prices(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(PRICES)
    return path


def answered(outcomes):
    assert {type(outcome) for outcome in outcomes} <= {Answer, RunStopped}
    return sum(isinstance(outcome, Answer) for outcome in outcomes)


def test_max_calls_counts_calls_in_flight_and_earlier_ones(tmp_path):
    with Loopback(latency=0.01) as server:
        assert answered(call_many(server.spec(), 20, folder=tmp_path, max_calls=5)) == server.count == 5
        assert read_usage(tmp_path).calls == {"ok": 5, "budget": 15}
        assert answered(call_many(server.spec(), 20, folder=tmp_path, max_calls=8)) == server.count == 8
        assert answered(call_many(server.spec(), 20, folder=tmp_path, max_calls=20)) == server.count == 20
    assert read_usage(tmp_path).calls == {"ok": 20}


@pytest.mark.parametrize("batch", [False, True])
def test_max_usd_is_never_passed_and_is_nearly_used(batch, tmp_path, prices, monkeypatch):
    monkeypatch.setattr("arena.llm.api.batching.QUIET_SECONDS", 0.01)
    options = {"folder": tmp_path, "prices": prices, "reasoning_tokens": 0, "batch": batch}
    with Loopback(latency=0.01) as server:
        for limit in (0.01, 0.02):
            assert answered(call_many(server.spec(), 100, max_usd=limit, **options)) == server.count
            assert limit - 0.0025 < read_usage(tmp_path).usd <= limit


def test_max_usd_with_an_unknown_price_is_refused_before_any_call():
    with Loopback() as server, pytest.raises(InputError, match='price of "openai:mock"'):
        call(server.spec(), max_usd=1)
    assert server.count == 0


@pytest.mark.parametrize("api", APIS)
def test_cost_is_unknown_until_priced_and_then_allows_for_cached_input(api, tmp_path, prices):
    with Loopback(lambda c: loopback.answer(c, "x" * 396, input_tokens=1000, cached=800)) as server:
        call_many(server.spec("mock", api), 1, folder=tmp_path)
        assert read_usage(tmp_path).table().rows == (("persuadee", 2, 2000, 1600, 200, 0, 0, "unknown"),)
        call_many(server.spec("mock", api), 1, folder=tmp_path, prices=prices)
    assert read_usage(tmp_path).usd == pytest.approx(2 * (200 * 2 + 800 * 0.2 + 100 * 10) / 1e6)


def test_cache_writes_and_batches_have_their_own_price():
    price = Price(input=2, output=10, cached=0.2, cache_write=2.5)
    assert price.usd(1000, 0, cached=100, stored=400, batched=True) == pytest.approx(2020 / 2e6)


def test_concurrency_bounds_the_calls_in_flight_and_no_pool_lowers_it():
    with Loopback(latency=1) as server:
        call_many(server.spec(), 130, concurrency=120)
    assert 100 < server.most_in_flight <= 120


@pytest.mark.parametrize("limit", [{"rpm": 1200}, {"tpm": 1200 * 1000}])
def test_requests_and_tokens_are_spread_over_the_minute(limit):
    with Loopback(lambda call: loopback.answer(call, call.answer, input_tokens=1000)) as server:
        call(server.spec())
        call_many(server.spec(), 12, concurrency=1, **limit)
    assert server.requests[-1].time - server.requests[2].time >= 9 * 0.05


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_price_file_in_the_working_folder_is_read(encoding, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "prices.yaml").write_text("openai:gpt-4o:\r\n  input: 1\r\n  output: '3'\r\n", encoding)
    assert load_prices(None) == {"openai:gpt-4o": Price(input=1, output=3)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("m: {input: 1, ouput: 2}", 'Did you mean "output"'),
        ("m: {input: -1, output: 2}", '"m", input'),
        ("m: {input: 1}", '"m", output'),
        ("m: 3", "expected dollars"),
        ("- m", "a line for each model"),
        ("m: {input: 1\nn: 2", "line 2"),
        (None, "can't be read"),
    ],
)
def test_a_bad_price_file_gets_one_line(text, message, tmp_path):
    if text:
        (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match=message) as failure:
        load_prices(tmp_path / "p.yaml")
    assert "p.yaml" in str(failure.value) and "\n" not in str(failure.value)
