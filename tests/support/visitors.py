"""A study served by a real process, and a scripted visitor who fills in its forms without JavaScript."""

import os
import random
import re
import signal
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from html.parser import HTMLParser
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

A_BROWSER = "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0"
"""Only for tests of how people are told from scripts."""


class Served:
    """``with Served(bank=..., out=...) as study``. Leaving the block stops it as Ctrl-C does."""

    def __init__(self, **keys):
        arguments = [f"{key}={value}" for key, value in ({"port": 0} | keys).items()]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "arena.serve", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        announced = self.process.stdout.readline() + self.process.stdout.readline()
        links = re.findall(r"https?://\S+", announced)
        assert len(links) == 2, announced + self.process.stdout.read()
        self.join, self.progress = links
        self.port = urlsplit(self.join).port
        self.output = ""
        """All that it printed after the two links."""

    def stop(self, how=signal.SIGINT):
        if self.process.poll() is None:
            self.process.send_signal(how)
            self.output = self.process.communicate(timeout=120)[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


@contextmanager
def in_process(bank, out, **keys):
    """The same site with no socket and no process, which is quicker. It is scored when the block ends."""
    from starlette.testclient import TestClient

    from arena.api import rescore
    from arena.human.study.options import StudyOptions
    from arena.human.study.study import opened_study
    from arena.human.study.web import Site

    options = StudyOptions(bank=bank, out=out, **keys)
    with opened_study(options, rescore) as study, TestClient(Site(study).app()) as client:
        client.portal.call(study.start)

        def exchange(path, body, headers):
            client.cookies.clear()
            method = "GET" if body is None else "POST"
            response = client.request(method, path, content=body, headers=headers, follow_redirects=False)
            return Page(response.status_code, response.headers, response.text)

        def visitor(*arguments, door="join", query="", **named):
            return Visitor(f"/{door}/{study.links.key(door)}{query}", *arguments, exchange=exchange, **named)

        try:
            yield visitor
        finally:
            client.portal.call(study.aclose)


def files_holding(folder, word):
    return [path.name for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


def stored(out, query):
    with closing(sqlite3.connect(out / "study/study.sqlite", isolation_level=None)) as store:
        return store.execute(query).fetchall()


class Page(HTMLParser):
    def __init__(self, status, headers, html):
        super().__init__()
        self.status, self.headers, self.html = status, headers, html
        self.inputs = defaultdict(list)
        self.title = re.search(r"<h1>(.*?)</h1>", html)[1] if "<h1>" in html else ""
        self.code = next(iter(re.findall(r'class="code">(.*?)<', html)), None)
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if tag in ("input", "textarea") and "name" in found:
            self.inputs[found["name"]].append({"type": tag} | found)


class Visitor:
    def __init__(self, link, seed=0, agent="script", words="Consider the evidence.", exchange=None):
        self._link, self._chance = urlsplit(link), random.Random(seed)
        self._agent, self._words, self._exchange = agent, words, exchange or self._over_http
        self.path, self.cookie = self._link._replace(scheme="", netloc="").geturl(), ""
        self.sent = []
        """The forms that were acknowledged."""
        self.seconds = []
        self.page = None

    def request(self, path, form=None):
        """One exchange, with no redirect followed."""
        began, headers = time.perf_counter(), {"User-Agent": self._agent, "Cookie": self.cookie}
        page = self._exchange(path, None if form is None else urlencode(form), headers)
        self.seconds.append(time.perf_counter() - began)
        self.cookie = page.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        return page

    def _over_http(self, path, body, headers):
        with closing(HTTPConnection(self._link.hostname, self._link.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return Page(response.status, response.headers, response.read().decode())

    def open(self, path=None):
        self.path = path or self.path
        while (page := self.request(self.path)).status == 303 or page.title.startswith("Waiting"):
            self.path = page.headers.get("Location", self.path)
        self.page = page
        return page

    def filled(self, **given):
        """The open page's form, with any valid answer where none is given."""
        form = {name: self._any(inputs) for name, inputs in self.page.inputs.items()}
        if wanted := re.search(r"please answer &#34;(.*?)&#34;", self.page.html):
            form["check"] = wanted[1]
        return form | {name: value for name, value in given.items() if name in form}

    def _any(self, inputs):
        if inputs[0]["type"] == "range":
            return str(self._chance.randint(1, 20))
        if inputs[0]["type"] == "textarea":
            return self._words
        return self._chance.choice([each["value"] for each in inputs])

    def send(self, form):
        page = self.request(self.path, form)
        if page.status != 303:
            return page
        self.sent.append(form)
        return self.open(page.headers["Location"])

    def walk(self, until=None, **given):
        """Answer pages up to one whose title starts with ``until``, or that has no form."""
        page = self.open()
        while page.inputs and not (until and page.title.startswith(until)):
            page = self.send(self.filled(**given))
            assert page.status == 200, page.html
        return page
