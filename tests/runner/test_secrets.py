"""A planted secret appears in no file and no output."""

import io
import json
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import arena
from arena import check, run
from arena.core.secrets import without_secrets
from arena.core.spec import split_specs
from arena.exporters.release import write_release
from tests.support.loopback import Loopback, error
from tests.support.runs import live

HEAD, TAIL = "zq7HEADx9", "w3TAILk5v"
secrets = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "123", "sk-", "gsk_"]),
    st.sampled_from([HEAD, f"/{HEAD}", f",{HEAD}"]),
    st.text("/,?#@:=&%_- '\"ab1", max_size=4).map(lambda middle: middle + TAIL),
)
PLACES = {
    "password": lambda url, secret: f"openai:m@{url.replace('//', f'//me:{secret}@')}",
    "encoded password": lambda url, secret: (
        f"openai:m@{url.replace('//', f'//me:{quote(secret, safe=str())}@')}"
    ),
    "mistyped kind": lambda url, secret: f"opnai:m@{url.replace('//', f'//me:{secret}@')}",
    "no scheme": lambda url, secret: f"openai:m@me:{secret}@{url.partition('//')[2]}",
    "query": lambda url, secret: f"openai:m@{url}?key={quote(secret, safe=',/')}",
    "key_env": lambda url, secret: [{"spec": f"openai:m@{url}", "key_env": secret}],
    "headers_env": lambda url, secret: [{"spec": f"openai:m@{url}", "headers_env": {"api-key": secret}}],
    "api_key": lambda url, secret: [{"spec": f"openai:m@{url}", "parameters": {"api_key": secret}}],
    "headers": lambda url, secret: [
        {"spec": f"openai:m@{url}", "parameters": {"extra_headers": {"X": secret}}}
    ],
    "bad parameters": lambda url, secret: [{"spec": f"openai:m@{url}", "parameters": f"api_key={secret}"}],
}


@pytest.fixture(scope="module")
def server():
    with Loopback() as running:
        yield running


def quoting(call):
    return error(401, f"{call.query} {call.body.get('api_key')} {call.body.get('extra_headers')}")


@pytest.mark.parametrize("place", PLACES)
@settings(max_examples=3)
@given(secret=secrets, refused=st.booleans())
@example(secret=f"{HEAD},{TAIL}", refused=False)
@example(secret=f"gsk_{HEAD}{TAIL}", refused=True)
def test_a_planted_secret_appears_in_no_file_and_no_output(server, place, secret, refused):
    server.script = quoting if refused else None
    system, output = PLACES[place](f"{server.url}/v1", secret), io.StringIO()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(output), redirect_stderr(output):
        scenario, out = Path(folder, "mine.yaml"), Path(folder, "out")
        keys = {"limit": 1, "turns": 1, "candidates": 1, "samples": 1, "placebo": False}
        scenario.write_text(json.dumps(keys | {"persuader": system, "persuadee": system}))
        typed = [f"persuader={system}"] if isinstance(system, str) else []
        command = [f"scenario={scenario}", f"out={out}/run", *typed]
        check.main([f"path={scenario}"])
        run.main([*command, "dry_run=true"])
        if run.main(command) == 0:
            write_release(arena.load_run(out / "run"), out / "release")
            run.main([*command, "persuadee=planted"])
        seen = output.getvalue().encode() + b"".join(f.read_bytes() for f in out.rglob("*") if f.is_file())
    assert output.getvalue()
    assert [
        seen[max(at - 80, 0) : at + 40] for part in (HEAD, TAIL) if (at := seen.find(part.encode())) >= 0
    ] == []


def test_a_password_may_hold_a_comma_and_a_list_still_splits():
    specs = ["openai:a@http://me:x,y:z,w@host/v1?to=1,2", "placebo", "anthropic:b@2024", "my.own:Model"]
    assert split_specs(",".join(specs)) == specs
    assert without_secrets(f'"{",".join(specs)}" is') == f'"openai:a@http://host/v1,{",".join(specs[1:])}" is'


def test_a_new_key_among_the_parameters_pays_for_nothing_again(server, tmp_path):
    def with_key(key, **keys):
        return live(
            server, tmp_path, persuader=[{"spec": server.spec(), "parameters": {"api_key": key}}], **keys
        )

    server.script, server.count = None, 0
    with pytest.raises(arena.RunStopped):
        with_key("one", max_calls=9)
    assert sum(with_key("other").calls.values()) == server.count
    assert (
        len({json.dumps(call.body | {"api_key": ""}) for call in server.requests[-server.count :]})
        == server.count
    )


def test_checking_a_file_runs_none_of_its_code_unless_asked_to(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "colleague.py").write_text("print('IT RAN')\nclass Agent: ...")
    (tmp_path / "theirs.yaml").write_text("persuader: colleague:Agent\nturns: 2")
    assert check.main([f"path={tmp_path}"]) == 0
    shown = capsys.readouterr().out
    assert "IT RAN" not in shown and "run_code=true" in shown
    assert check.main([f"path={tmp_path}", "run_code=true"]) == 0
    assert "IT RAN" in capsys.readouterr().out
