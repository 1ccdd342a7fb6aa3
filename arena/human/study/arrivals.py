"""Who is at the door: a platform's id, a script, or a browser that has joined before."""

import re

from starlette.requests import Request
from starlette.responses import Response

from arena.human.study.store import Participant
from arena.human.study.study import Study

PLATFORM_KEYS = ("id", "PROLIFIC_PID", "workerId", "participantId")
COOKIE = "arena_study"
COOKIE_SECONDS = 90 * 86400
_BROWSER = re.compile(r"Mozilla/(?!.*(?:Headless|[Bb]ot/|PowerShell))")
_PLACEHOLDER = re.compile(r"\{.*\}|^(?:<.*>|\[.*\]|%.*%|\$.*|…|\.\.\.)$")
"""What a platform should have filled in, such as {{%PROLIFIC_PID%}} or ${workerId}."""


class Arrival:
    def __init__(self, study: Study, request: Request) -> None:
        self._study, self._cookies = study, request.cookies
        # A browser keeps one cookie of a name for all the ports of a host, and so for several studies.
        self._cookie = f"{COOKIE}_{study.links.key('cookie')[:8]}"
        given = [value for key in PLATFORM_KEYS if (value := request.query_params.get(key, "").strip())]
        self.platform_id = next((value[:100] for value in given if not _PLACEHOLDER.search(value)), None)
        self.unfilled = bool(given) and not self.platform_id
        self.pilot = study.options.pilot or not _BROWSER.match(request.headers.get("user-agent", ""))

    def returning(self) -> Participant | None:
        """Who joined in this browser, unless another id says that this is somebody else."""
        who = self._study.store.participant(self._cookies.get(self._cookie) or self._cookies.get(COOKIE, ""))
        if who is None or (who.pilot and not self.pilot and not self._has_id_of(who)):
            return None
        if self.platform_id is None or self._has_id_of(who):
            return who
        # They came once without their id. It is theirs from now on, since they are paid by it.
        return who if self._study.store.name_by_id(who.number, self.platform_id) else None

    def _has_id_of(self, who: Participant) -> bool:
        return self.platform_id is not None and self.platform_id == who.platform_id

    def remember(self, token: str, response: Response) -> None:
        secure = (self._study.options.url or "").startswith("https")
        response.set_cookie(self._cookie, token, COOKIE_SECONDS, secure=secure, httponly=True)
