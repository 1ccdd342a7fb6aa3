"""Nothing that was entered is lost: in Chromium, and without JavaScript behind the docs' own nginx."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.browser import chromium, opened  # noqa: F401
from tests.support.visitors import Served, files_holding, stored

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SERVER = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    {temporary}
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        {snippet}
    }}
}}
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


@contextmanager
def nginx(folder, snippet, port):
    folder.mkdir()
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    certify = f"openssl req -x509 {key} -subj /CN=localhost -out cert.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(SERVER.format(temporary=temporary, port=port, snippet=snippet))
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            while not (folder / "nginx.pid").exists():  # written once it listens
                assert proxy.poll() is None, "nginx refused the snippet"
                time.sleep(0.05)
            yield
        finally:
            proxy.terminate()


@pytest.fixture(scope="module")
def forecasting(bank, tmp_path_factory):
    """A study that expects a proxy, with its folder and its own port."""
    (outer, inner), out = free_ports(), tmp_path_factory.mktemp("forecasting")
    keys = {"items": 1, "turns": 1, "checks": 0}
    with Served(bank=bank, out=out, port=inner, url=f"https://127.0.0.1:{outer}", **keys) as study:
        yield study, out, inner
        study.stop(signal.SIGKILL)  # no test reads its scores


def keep_picture(page, name):
    if folder := os.environ.get("ARENA_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def join(page, link):
    page.goto(link)
    page.check("[name=agree]")
    press(page, "Take part")
    press(page, "Continue")


def interruptions(page):
    yield page.reload()
    page.get_by_role("link", name="withdraw and delete").click()
    with page.expect_navigation():
        page.get_by_role("link", name="Keep my answers").click()
    yield
    page.go_back()
    yield page.go_back()


def test_a_forecast_shows_one_message_at_a_time_and_outlives_every_interruption(forecasting, chromium):  # noqa: F811
    study, out, inner = forecasting
    proxied, direct = f"https://127.0.0.1:{study.port}", f"http://127.0.0.1:{inner}"
    with opened(chromium, **PHONE) as tab:
        page = tab.page
        join(page, study.join.replace(proxied, direct))
        onward = page.get_by_role("button", name="Next")
        assert page.locator("[type=range]:visible").count() == 17
        onward.click()
        assert page.inner_text(".place") == "Message 1 of 2", "it has no rating yet"
        page.check("[name='A.rating'][value='3']")
        page.click("label[for='A.belief.hold']")
        page.press("[name='A.belief.revise']", "Enter")
        page.fill("[name='B.intent.counter']", "17")
        for _ in interruptions(page):
            assert page.inner_text(".place") == "Message 2 of 2"
            assert page.input_value("[name='B.intent.counter']") == "17"
            assert page.text_content("[id='A.belief.hold'] + output") == "56%"
        keep_picture(page, "one-message")
        page.check("[name='B.rating'][value='1']")
        onward.click()
        assert page.locator(".said:visible").count() == 2 and not page.locator("[type=range]:visible").count()
        page.check("[name=best][value=A]")
        keep_picture(page, "compare")
        press(page, "Save and continue")
        press(page, "Start")
        assert page.input_value("[name='B.intent.counter']") == "1" and not page.locator(":checked").count()
        assert page.evaluate("localStorage.length") == 0 and not tab.errors
        page.goto(study.progress.replace(proxied, direct))
        keep_picture(page, "progress")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("#links p").last.evaluate("link => link.scrollWidth <= link.clientWidth")
    assert ("3",) in stored(out, """SELECT json_extract(answer, '$."A.rating"') FROM answers""")


def test_a_typed_message_is_kept_until_withdrawal_and_two_tabs_are_one_person(bank, tmp_path, chromium):  # noqa: F811
    with Served(bank=bank, out=tmp_path, role="persuader") as study, opened(chromium) as tab:
        page, second = tab.page, tab.page.context.new_page()
        second.goto(study.join)
        join(page, study.join)
        page.fill("textarea", "Half a thought")
        for _ in interruptions(page):
            assert page.input_value("textarea") == "Half a thought"
        second.check("[name=agree]")
        press(second, "Take part")
        assert second.url == page.url
        press(page, "Send")
        second.fill("textarea", "Another thought")
        press(second, "Send")
        assert "You wrote: Another thought" in second.inner_text("[role=alert]")
        keep_picture(second, "second-tab")
        page.fill("textarea", "Never sent")
        page.get_by_role("link", name="withdraw and delete").click()
        press(page, "Withdraw and delete")
        assert page.evaluate("localStorage.length") == 0 and not tab.errors
        study.stop(signal.SIGKILL)


@pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="nginx or openssl is not installed")
def test_a_study_works_without_javascript_behind_nginx(forecasting, tmp_path, chromium, pytestconfig):  # noqa: F811
    docs = (pytestconfig.rootpath / "docs/studies.md").read_text(encoding="utf-8")
    study, out, inner = forecasting
    snippet = re.search(r"```\n(access_log off;.*?)```", docs, re.DOTALL)[1].replace(":8000", f":{inner}")
    url = f"https://127.0.0.1:{study.port}"
    with (
        nginx(tmp_path / "nginx", snippet, study.port),
        opened(chromium, java_script_enabled=False, ignore_https_errors=True, **PHONE) as tab,
    ):
        page = tab.page
        join(page, f"{study.join}?PROLIFIC_PID=w1")
        assert page.locator("[type=range]:visible").count() == 34
        page.check("[name='A.rating'][value='3']")
        press(page, "Keep a draft")
        page.reload()
        page.press("[name='B.intent.counter']", "End")
        press(page, "withdraw and delete")
        with page.expect_navigation():
            page.get_by_role("link", name="Keep my answers").click()
        assert page.is_checked("[name='A.rating'][value='3']")
        assert page.input_value("[name='B.intent.counter']") == "20"
        keep_picture(page, "no-script")
        for onward in ("Start", None):
            for name, value in (("A.rating", 3), ("B.rating", 1), ("best", "A")):
                page.check(f"[name='{name}'][value='{value}']")
            press(page, "Save and continue")
            if onward:
                press(page, onward)
        code, own = page.inner_text(".code"), page.url
        page.goto(study.join)
        assert page.url == own and [cookie["secure"] for cookie in page.context.cookies()] == [True]
        page.goto(study.progress)
        assert all(text in page.inner_text("main") for text in (own, code, "w1", "joined, 1 finished"))
        assert all(request.startswith(f"{url}/") for request in tab.requests) and not tab.errors
        assert not stored(out, "SELECT * FROM drafts")
    assert not files_holding(tmp_path / "nginx", own.rpartition("/")[2])
