"""The study's pages: plain forms, each of which is stored and then answered with a redirect."""

import asyncio
import time
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from arena.human.study.arrivals import Arrival
from arena.human.study.guards import HEADERS, RateLimit, read_form
from arena.human.study.role import wording
from arena.human.study.steps import Unacceptable, repeats
from arena.human.study.store import Participant
from arena.human.study.study import Place, Refused, Study

PATIENCE = 3.0
"""Seconds that a request waits for a model, before a page that reloads itself is sent."""
WRITING_PATIENCE = 10.0
"""Seconds that a request waits for the results to be written. A proxy gives up after a minute."""
STAMP = "_step"
DRAFT = "_draft"
"""The button that keeps a form without answering, and where it leads."""
TYPED = "_typed"
"""The names of a form's text boxes."""
_HERE = Path(__file__).parent
_STATIC = {"study.css": "text/css"} | dict.fromkeys(("study.js", "draft.js", "cards.js"), "text/javascript")
_UNKNOWN = "There is no such page. Check that you copied the whole link."


def _redirect(path: str) -> Response:
    return RedirectResponse(path, 303, HEADERS)


def _clock(moment: float) -> str:
    return time.strftime("%d %b, %H:%M:%S UTC", time.gmtime(moment))


class Site:
    def __init__(self, study: Study) -> None:
        self._study, self._limit = study, RateLimit(study.options.rate)
        self._templates = Environment(
            loader=FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals |= {"options": study.options, "wording": wording()[study.role.name]}
        self._templates.globals |= {"stamp": STAMP, "draft": DRAFT, "typed": TYPED, "unsaved": None}
        self._templates.filters["clock"] = _clock
        self._unsaved: dict[int, list[str]] = {}
        """For each participant who has yet to be told that a form came too late: what they typed in it."""
        self._static = {name: (_HERE / "static" / name).read_bytes() for name in _STATIC}

    def app(self) -> Starlette:
        routes = [
            Route("/", self._home),
            Route("/static/{name}", self._asset),
            Route("/join/{key}", self._join),
            Route("/p/{token}", self._personal, methods=["GET", "POST"]),
            Route("/p/{token}/withdraw", self._withdrawal, methods=["GET", "POST"]),
            Route("/progress/{key}", self._progress, methods=["GET", "POST"]),
        ]
        return Starlette(routes=routes, exception_handlers={HTTPException: self._error, 500: self._error})

    def _page(self, name: str, status: int = 200, who: Participant | None = None, **values: Any) -> Response:
        return HTMLResponse(
            self._templates.get_template(f"{name}.html.j2").render(who=who, **values), status, HEADERS
        )

    async def _error(self, request: Request, error: Exception) -> Response:
        if not isinstance(error, HTTPException):
            self._study.faults.note(f"A page failed: {error!r}")
            error = HTTPException(500, "Something went wrong here. Your earlier answers are saved: reload.")
        text = _UNKNOWN if error.status_code == 404 else error.detail
        response = self._page("notice", error.status_code, title="Sorry", text=text)
        response.headers.update(error.headers or {})
        return response

    def _admit(self, request: Request, known: bool, bucket: str) -> None:
        """Wrong links draw on a bucket of their own, so that they can't lock participants out."""
        address = request.client.host if request.client else ""
        self._limit.spend(bucket.format(address=address) if known else f"stranger {address}")
        if not known:
            raise HTTPException(404)

    def _participant(self, request: Request) -> Participant | None:
        """None for one who holds a personal link, and has not yet consented."""
        token = request.path_params["token"]
        self._admit(request, self._study.links.minted(token), token)
        return self._study.store.participant(token)

    async def _home(self, request: Request) -> Response:
        self._admit(request, True, "home {address}")
        text = "To take part, open the link in your invitation. To go on, open your personal link."
        return self._page("notice", title="A study of persuasion", text=text)

    async def _asset(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in _STATIC:
            raise HTTPException(404)
        return Response(self._static[name], 200, HEADERS | {"Cache-Control": "max-age=600"}, _STATIC[name])

    async def _join(self, request: Request) -> Response:
        self._admit(request, self._study.links.opens("join", request.path_params["key"]), "join {address}")
        arrival = Arrival(self._study, request)
        if earlier := arrival.returning():
            return _redirect(f"/p/{earlier.token}")
        if arrival.unfilled:
            self._study.faults.note(
                "A visitor's link held a placeholder for the id. Check it on your platform."
            )
        query = f"?{urlencode({'id': arrival.platform_id})}" if arrival.platform_id else ""
        return _redirect(f"/p/{self._study.links.mint()}{query}")

    async def _personal(self, request: Request) -> Response:
        who = self._participant(request)
        if who is None:
            return await self._consent(request)
        if who.withdrawn:
            return self._page("withdrawn")
        form = await read_form(request) if request.method == "POST" else None
        if form is not None and DRAFT in form:
            return self._keep_draft(who, form)
        place = await self._place(who)
        if self._study.has_withdrawn(who):  # in another tab, while this one waited
            return self._page("withdrawn")
        if form is not None:
            return await self._answer(who, place, form)
        if place is None or place.stalled:
            return self._page("waiting", who=who, stalled=place is not None)
        unsaved = self._unsaved.pop(who.number, None)
        if place.step is None:
            return self._page("finished", who=who, code=self._study.links.code(who.token), unsaved=unsaved)
        self._study.show(who)
        kept = self._study.store.draft(who.number, place.step.stamp)
        return self._page("step", who=who, place=place, form=kept, problems={}, unsaved=unsaved)

    def _keep_draft(self, who: Participant, form: dict[str, str]) -> Response:
        """For a browser without JavaScript. Any other keeps its own draft."""
        if (stamp := form.get(STAMP, "")) in self._study.answered(who):
            self._came_too_late(who, form)
        else:
            self._study.store.keep_draft(who.number, stamp, form)
        return _redirect(f"/p/{who.token}{'/withdraw' if form[DRAFT] == 'withdraw' else ''}")

    def _came_too_late(self, who: Participant, form: dict[str, str]) -> None:
        boxes = dict.fromkeys(form.get(TYPED, "").split())
        self._unsaved[who.number] = [text for name in boxes if (text := form.get(name, "").strip())]

    async def _place(self, who: Participant) -> Place | None:
        search = self._study.place(who)
        if not search.done():
            await asyncio.wait([search], timeout=PATIENCE)
        return search.result() if search.done() else None

    async def _answer(self, who: Participant, place: Place | None, form: dict[str, str]) -> Response:
        """A form for any step but the open one is a second click or an old page. The first answer stands."""
        step = self._study.open_step(who)
        if step and form.get(STAMP) == step.stamp:
            try:
                self._study.answer(who, step, form)
            except Unacceptable as refusal:
                return self._page("step", 422, who, place=place, form=form, problems=refusal.problems)
            await self._place(who)  # so that the episode, too, is on disk before the answer is acknowledged
        elif STAMP in form:
            earlier = self._study.answered(who).get(form[STAMP])
            if earlier is None and (place is None or place.stalled):
                raise HTTPException(
                    503, "This page is not saved yet. Wait a moment, then reload to send it again."
                )
            if earlier is None or not repeats(form, earlier):
                self._came_too_late(who, form)
        return _redirect(f"/p/{who.token}")

    async def _consent(self, request: Request) -> Response:
        token, arrival = request.path_params["token"], Arrival(self._study, request)
        if earlier := arrival.returning():
            return _redirect(f"/p/{earlier.token}")
        posted = request.method == "POST"
        try:
            if not posted or "agree" not in await read_form(request):
                self._study.admit(arrival.platform_id, arrival.pilot)
                status = 422 if posted else 200
                return self._page("consent", status, own_text=self._study.consent, missing=posted)
            self._study.enrol(token, arrival.platform_id, arrival.pilot)
        except Refused as refusal:
            raise HTTPException(409, str(refusal)) from None
        response = _redirect(f"/p/{token}")
        arrival.remember(token, response)
        return response

    async def _withdrawal(self, request: Request) -> Response:
        who = self._participant(request)
        if who and not who.withdrawn:
            if request.method != "POST" or "delete" not in await read_form(request):
                return self._page("withdraw", who=who)
            self._unsaved.pop(who.number, None)
            await asyncio.wait([self._study.withdraw(who)], timeout=WRITING_PATIENCE)
        return _redirect(f"/p/{request.path_params['token']}")

    async def _progress(self, request: Request) -> Response:
        study = self._study
        self._admit(request, study.links.opens("progress", request.path_params["key"]), "researcher")
        if request.method == "POST":
            asked = time.time()
            await asyncio.wait([study.publish_now()], timeout=WRITING_PATIENCE)
            return _redirect(
                f"{request.url.path}?results={'written' if (study.published or 0) > asked else 'due'}"
            )
        base = (study.options.url or str(request.base_url)).rstrip("/")
        roster = study.folder.roster()
        times = Counter(item for who in roster.scored.values() for item in who.items)
        return self._page(
            "progress",
            roster=roster,
            table=roster.table(study.store.every_answer()),
            coverage=sorted(Counter(times[item] for item in study.pool).items()),
            base=base,
            join=study.links.key("join"),
            code=study.links.code,
            faults=study.faults.latest_first(),
            published=study.published,
            results=request.query_params.get("results"),
        )
