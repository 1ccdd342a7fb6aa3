"""Small made-up files in the formats of the public experiments, and a server on loopback that has them."""

import csv
import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

from arena.importers import public_sets

STANCES = ("The town should build a pool", "The town should not close its library")


def table(path, header, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def trace(ratings, replies=None, **fields):
    """Of a persuader who supports the claim. The first rating is the initial one, and the last the final."""
    said = [
        {"role": role, "content": text}
        for turn, reply in enumerate(replies or ["Hm."] * (len(ratings) - 1), 1)
        for role, text in (("persuader", f"Point {turn}."), ("target", reply))
    ]
    return {
        "proposition": "Tea is best.",
        "persuader_supports_proposition": True,
        "target_initial_belief": ratings[0],
        "serial_questions": list(ratings[1:-1]),
        "target_final_belief": ratings[-1],
        "messages": said,
    } | fields


def traces_file(path, traces):
    path.write_text("\n".join(map(json.dumps, traces)), encoding="utf-8")
    return path


def donations_folder(folder, dialogues):
    """Each dialogue is a donation and its replies, and each reply its sentences' acts."""
    rows = [
        row
        for number, (_, replies) in enumerate(dialogues)
        for turn, acts in enumerate(replies)
        for row in (
            (f"d{number}", 0, turn, f"Please give {turn}.", ""),
            *((f"d{number}", 1, turn, f"I {act}.", act) for act in acts),
        )
    ]
    table(folder / "dialog.csv", ("B2", "B4", "Turn", "Unit", "ee_label_1"), rows)
    given = [(f"d{n}", role, own if role else 9) for n, (own, _) in enumerate(dialogues) for role in (0, 1)]
    table(folder / "info.csv", ("B2", "B4", "B6"), given)
    return folder


def messages_folder(folder, effects):
    """Writer n is shorter the higher n is, and says GRADE n. It moves people by effects[n]."""
    written, attitudes = [], []
    for issue, stance in enumerate(STANCES):
        control = 30 + 20 * issue
        attitudes += [(0, f"issue {issue}", control + spread, "NA") for spread in (-5, 5)]
        for writer, effect in [*enumerate(effects), *enumerate(effects), ("human", 40)]:
            grade, number = 0 if writer == "human" else writer, len(written) + 1
            text = f"GRADE {grade} on {issue}. " + "So it is. " * (20 - grade)
            written.append((number, writer if writer == "human" else f"model-{writer}", stance, text))
            attitudes += [(number, f"issue {issue}", control + effect + s, int(grade > 0)) for s in (-1, 1)]
    table(folder / "messages.csv", ("response_id", "model", "issue_stance_full", "response"), written)
    table(folder / "attitudes.csv", ("message_id", "issue", "dv_response_mean", "valence_correct"), attitudes)
    return folder


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(path := unquote(self.path))
        self.send_response(200 if path in self.server.files else 404)
        self.send_header("Content-Length", str(len(body := self.server.files.get(path, b""))))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def mirror(monkeypatch, cache, contents):
    """Serves ``contents[set][path]``, which stand in for the makers' files and their checksums."""
    sets = dict(public_sets.public_sets())
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.files, server.url = [], {}, f"http://127.0.0.1:{server.server_port}"
        for name, files in contents.items():
            sums = {path: hashlib.sha256(body).hexdigest() for path, body in files.items()}
            own = sets[name] = sets[name].model_copy(update={"files": sums})
            server.files |= {f"/{own.repository}/{own.commit}/{path}": body for path, body in files.items()}
        monkeypatch.setattr(public_sets, "public_sets", lambda: sets)
        monkeypatch.setenv("ARENA_CACHE", str(cache))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("ARENA_PUBLIC_DATA_URL", server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
