"""Calls skip the SDKs' repeated work, and must still behave on a network as the SDKs' own do."""

import gzip
import json
import shutil
import ssl
import subprocess
from dataclasses import replace
from importlib import import_module

import pytest

from arena.core.calls import Message
from arena.core.errors import Pending, RunStopped
from tests.support.calling import APIS, SPEECH, call, call_each
from tests.support.loopback import Loopback, Reply, answer

pytestmark = pytest.mark.parametrize("api", APIS)
TEXTS = ["a", "a much longer message, naïve too " * 50, "bc"]
REQUESTS = [replace(SPEECH, messages=(Message("user", text),)) for text in TEXTS]


@pytest.fixture(autouse=True)
def no_proxy_of_the_users(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def heard(server):
    return [each.messages[-1][1] for each in server.requests]


def test_each_call_has_its_own_body_and_the_headers_that_the_sdk_would_send(api, monkeypatch):
    monkeypatch.setenv(f"{api.upper()}_API_KEY", "key-1")
    sdk = import_module(api)
    with Loopback() as server:
        call_each(server.spec("m", api) + "?api-version=7", REQUESTS, in_turn=True)
        assert heard(server) == TEXTS
        with (sdk.OpenAI if api == "openai" else sdk.Anthropic)(base_url=server.url) as plain:
            path = "/v1/chat/completions" if api == "openai" else "/v1/messages"
            plain.post(path, cast_to=object, body=server.requests[0].body)
    *ours, theirs = server.requests
    own = ("x-stainless", "user-agent", "content-length", "accept-encoding")
    expected = {name: value for name, value in theirs.headers.items() if not name.startswith(own)}
    for sent in ours:
        assert {name: value for name, value in sent.headers.items() if not name.startswith(own)} == expected
        assert sent.query == {"api-version": "7"}


def test_a_compressed_reply_is_read(api):
    def compressed(each):
        body = json.dumps(answer(each, "Squeezed.").body).encode()
        return Reply(gzip.compress(body), headers={"content-encoding": "gzip"})

    with Loopback(compressed) as server:
        assert call(server.spec("m", api), SPEECH).value == "Squeezed."


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_load_balancers_cookie_is_sent_back(api, host):
    with Loopback(lambda each: replace(answer(each, "Hi."), headers={"set-cookie": "node=3"})) as server:
        call_each(server.spec("m", api).replace("127.0.0.1", host), REQUESTS[:2], in_turn=True)
    assert [each.headers.get("cookie") for each in server.requests] == [None, "node=3"]


@pytest.mark.parametrize("exempt", [False, True])
def test_the_proxy_of_the_environment_is_used(api, exempt, monkeypatch):
    with Loopback() as server, Loopback() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1" if exempt else "")
        call_each(server.spec("m", api), REQUESTS, in_turn=True)
    assert (heard(server), heard(proxy)) == ((TEXTS, []) if exempt else ([], TEXTS))


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_certificate_is_checked_and_ssl_cert_file_can_vouch_for_it(api, tmp_path, monkeypatch):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    certify = f"openssl req -x509 {key} -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out cert.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with Loopback(tls=tls) as server:
        with pytest.raises((Pending, RunStopped), match="certificate"):
            call(server.spec("m", api), SPEECH, retries=0)
        assert not server.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        assert call(server.spec("m", api), SPEECH).value
