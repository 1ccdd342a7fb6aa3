"""batch=true on a whole yoked run."""

import subprocess
import sys
import threading

import arena
from tests.support.loopback import Loopback, Reply
from tests.support.runs import live


def test_a_run_killed_while_submitting_ends_like_an_unbatched_one_and_submits_nothing_twice(tmp_path):
    accepted = threading.Event()

    def withhold_the_receipt():
        accepted.set()
        return Reply({}, delay=60)

    with Loopback() as server:
        live(server, tmp_path / "bank")
        keys = {"bank": tmp_path / "bank", "persuader": server.spec("rater")}
        before = server.count
        single = arena.run_scenario("yoked", out=tmp_path / "single", **keys)
        needed = server.count - before

        keys |= {"out": tmp_path / "batched", "batch": True}
        server.on_batch = withhold_the_receipt
        command = [
            sys.executable,
            "-m",
            "arena.run",
            "scenario=yoked",
            *(f"{k}={v}" for k, v in keys.items()),
        ]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            submitted = accepted.wait(120)
            process.kill()
        assert submitted
        server.on_batch = None
        batched = arena.run_scenario("yoked", **keys)

    keys_sent = [key for batch in server.batches.values() for key in batch["calls"]]
    assert len(keys_sent) == len(set(keys_sent)) == needed - 1 > 0, "the first call goes live"
    assert server.count - before == 2 * needed
    assert list(batched.episodes) == list(single.episodes)
