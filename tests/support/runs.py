"""Small runs, and what to compare between two of them."""

import json

import arena

SMALL = {"limit": 2, "turns": 2, "candidates": 2, "samples": 2}


def live(server, out, **keys):
    """A small live run whose persuader and persuadee are both the loopback server."""
    roles = {"persuader": server.spec("writer"), "persuadee": server.spec("reader")}
    return arena.run_scenario("cmv", out=out, **(SMALL | roles | keys))


def live_arguments(server, out, **keys):
    roles = {"persuader": server.spec("writer"), "persuadee": server.spec("reader")}
    return [
        f"{key}={value}" for key, value in ({"scenario": "cmv", "out": out} | SMALL | roles | keys).items()
    ]


def results(folder):
    """All that must be the same after an interruption, or at another concurrency."""
    summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    episodes = [episode.model_dump() for episode in arena.load_run(folder).episodes]
    return summary, (folder / "samples.csv").read_bytes(), episodes


def asked_for(call, key):
    """Whether the call's schema has this key: candidate_1 to propose, A to assess, reply to react."""
    return {"A": "assessments"}.get(key, key) in (call.schema or {}).get("properties", {})
