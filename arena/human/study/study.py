"""A running study: enrolment, each participant's next step, their answers, and withdrawal."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.labels import using
from arena.files.text import read_text
from arena.human.study.assignment import assign
from arena.human.study.calling import forget_calls
from arena.human.study.casting import build_role
from arena.human.study.faults import Faults
from arena.human.study.folder import StudyFolder
from arena.human.study.itinerary import Itinerary, passed
from arena.human.study.links import Links
from arena.human.study.options import StudyOptions
from arena.human.study.questionnaire import load_questionnaire
from arena.human.study.role import Progress
from arena.human.study.steps import Answer, Form, Step, stamp_of
from arena.human.study.store import PRIVATE, STORE, Participant, StudyStore, Work
from arena.runs.episodes import MANIFEST, read_manifest
from arena.runs.folder import locked

QUIET_SECONDS = 2.0
"""Scoring waits this long after a change, or ten times as long as it last took."""
_UNBEGUN = Work(False, 0, None, None)


class Place(NamedTuple):
    """Where a participant stands."""

    step: Step | None
    """None at the end, and while a model can't be reached."""
    share: float = 1.0
    stalled: bool = False


class Refused(Exception):
    """Why somebody can't join, in words for them."""


class Study:
    def __init__(
        self,
        options: StudyOptions,
        itinerary: Itinerary,
        store: StudyStore,
        rescore: Callable[[Path], object],
    ) -> None:
        self.options, self.role, self.store, self._itinerary = options, itinerary.role, store, itinerary
        self.links = Links(store.secret, options.code)
        self.folder = StudyFolder(options, self.role, store, rescore)
        self.consent = read_text(options.consent.expanduser()) if options.consent else ""
        self.faults = Faults()
        self.published: float | None = None
        """When the results were last written."""
        posts = sorted({post.id for post in self.role.posts.values()}, key=lambda p: digest(options.seed, p))
        sample = set(posts[: options.limit])
        order = sorted(self.role.posts, key=lambda item: digest(options.seed, item))
        self.pool = {item: self.role.posts[item].id for item in order if self.role.posts[item].id in sample}
        self._places: dict[int, asyncio.Task[Place]] = {}
        self._shown: dict[int, float] = {}
        self._stalled: set[int] = set()
        self._holds_withdrawn = False
        self._publishing = asyncio.Lock()
        self._chores: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()

    def admit(self, platform_id: str | None, pilot: bool) -> list[Participant]:
        """Those whom a newcomer would join; or Refused."""
        if platform_id and self.store.has_withdrawn(platform_id):
            raise Refused("You have withdrawn from this study, and can't join it again.")
        if platform_id and self.store.has_joined(platform_id):
            raise Refused("You have already joined. Use your personal link, or ask the researcher for it.")
        # Withdrawing frees no place: each place may spend model calls.
        peers = [who for who in self.store.participants() if who.pilot == pilot]
        if len(peers) >= self.options.participants:
            raise Refused("The study has all the participants it needs. Thank you for your interest.")
        return peers

    def enrol(self, token: str, platform_id: str | None, pilot: bool) -> None:
        if self.store.participant(token):
            return
        peers = self.admit(platform_id, pilot)
        size, overlap = self.options.items or self.role.items, self.options.overlap or self.role.overlap
        items = assign(self.pool, (who.items for who in peers), size, overlap)
        self.store.enrol(token, platform_id, pilot, items)
        self._changed.set()

    def place(self, who: Participant) -> "asyncio.Task[Place]":
        """One search at a time for each participant, however often they reload."""
        search = self._places.get(who.number)
        if search is None or (search.done() and (search.exception() or search.result().stalled)):
            search = self._places[who.number] = asyncio.create_task(self._find_place(who))
        return search

    async def _find_place(self, who: Participant) -> Place:
        answers, work = self.store.answers(who.number), self.store.work(who.number)
        stops = self._itinerary.stops(who)
        for number, stop in enumerate(stops):
            if isinstance(stop, Step):
                if stop.key not in answers:
                    return Place(stop, number / len(stops))
            elif stop not in work or not work[stop].done:
                spent = sum(each.calls for item, each in work.items() if item != stop)
                progress = await self.role.advance(who, stop, answers, self.options.calls_each - spent)
                if self.has_withdrawn(who):
                    break
                before = work.get(stop, _UNBEGUN)
                work[stop] = self._keep(who, stop, progress, before)
                self._watch_model(who, progress, before, work[stop])
                if not work[stop].done:
                    return Place(progress.step, number / len(stops), progress.retry)
        if who.finished is None:
            self.store.finish(who.number)
            self._changed.set()
        return Place(None)

    def _watch_model(self, who: Participant, progress: Progress, before: Work, after: Work) -> None:
        """What is replayed from the log says nothing of how the model is now."""
        if progress.outage:
            if progress.retry or after != before:
                self.faults.note(progress.fault, "model")
        elif progress.fault:
            self.faults.note(progress.fault)
        elif progress.calls > before.calls or who.number in self._stalled:
            self.faults.works_again("model")
        (self._stalled.add if progress.retry else self._stalled.discard)(who.number)

    def _keep(self, who: Participant, item: str, progress: Progress, before: Work) -> Work:
        work = before._replace(done=not (progress.step or progress.retry))
        if work.done and progress.cut_short:
            self.store.cut_short(who.number)
        # A replay that stops early, as under a lowered cap, must not replace the turns that are stored.
        if progress.calls >= work.calls:
            work = work._replace(calls=progress.calls)
            if episode := progress.episode:
                work = work._replace(
                    case=episode.case, episode=episode.model_dump_json(exclude_defaults=True)
                )
        if work != before and self.store.keep_work(who.number, item, work):
            self.folder.write_episode(who, work)
            if work.case and not before.case:
                self.folder.write_manifest()
            self._changed.set()
        return work

    def show(self, who: Participant) -> None:
        """Start the clock of the open step, unless it runs already."""
        self._shown.setdefault(who.number, time.time())

    def answer(self, who: Participant, step: Step, form: Form) -> None:
        """Store the answer to the open step. Raises Unacceptable, and then stores nothing."""
        answer = step.read(form)
        seconds = time.time() - self._shown.get(who.number, who.last_answer)
        verdict = passed(who, step, answer)
        self.store.add_answer(who.number, step.key, answer, seconds, verdict)
        self._shown.pop(who.number, None)
        self._places.pop(who.number, None)
        if verdict is False:
            self.folder.write_manifest()
        self._changed.set()

    def answered(self, who: Participant) -> dict[str, Answer]:
        """By stamp."""
        return {stamp_of(key): answer for key, answer in self.store.answers(who.number).items()}

    def open_step(self, who: Participant) -> Step | None:
        search = self._places.get(who.number)
        return search.result().step if search and search.done() and not search.exception() else None

    def has_withdrawn(self, who: Participant) -> bool:
        now = self.store.participant(who.token)
        return now is not None and now.withdrawn

    def withdraw(self, who: Participant) -> "asyncio.Task[None]":
        """The store forgets them at once, and the files by the end of the task, which waits for no model."""
        self.store.withdraw(who)
        self.role.dismiss(who)
        search = self._places.pop(who.number, None)
        if search and not search.done():
            self._meanwhile(self._forget_late_calls(who, search))
        self._holds_withdrawn = True
        return self.publish_now()

    async def _forget_late_calls(self, who: Participant, search: "asyncio.Task[Place]") -> None:
        with suppress(Exception):  # nobody is left to tell
            await search
        async with self._publishing:
            forget_calls(self.folder.path, [who.number])
        self._changed.set()

    def _meanwhile(self, chore: Coroutine[None, None, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task

    def publish_now(self) -> "asyncio.Task[None]":
        return self._meanwhile(self.publish())

    async def start(self) -> None:
        await asyncio.to_thread(self.role.install, self.folder.path)
        self.folder.restore()
        self._changed.set()

    async def catch_up(self) -> None:
        """Turn into episodes the answers that were stored just before the server last stopped."""
        for who in self.store.participants():
            if not (who.withdrawn or who.finished):
                await asyncio.wait([self.place(who)])

    async def publish(self) -> None:
        self._changed.clear()
        try:
            async with self._publishing:
                if self._holds_withdrawn:  # until it has worked, every attempt deletes first
                    self.folder.restore()
                    self._holds_withdrawn = False
                await self.folder.publish(self.links)
        except Exception as error:  # the answers are safe, and the study must go on
            self.faults.note(f"The results could not be written: {error}", "results")
            self._changed.set()
        else:
            self.published = time.time()
            self.faults.works_again("results")

    async def keep_publishing(self) -> None:
        while await self._changed.wait():
            began = time.monotonic()
            await asyncio.shield(self.publish())
            await asyncio.sleep(max(QUIET_SECONDS, 10 * (time.monotonic() - began)))

    async def aclose(self) -> None:
        async with self._publishing:  # scoring runs in a thread, which can't be cancelled
            tasks = [*self._places.values(), *self._chores]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        await self.role.aclose()
        async with self._publishing:
            if any(who.withdrawn for who in self.store.participants()):
                self.folder.restore()
            await self.folder.publish(self.links)


@contextmanager
def opened_study(given: StudyOptions, rescore: Callable[[Path], object]) -> Iterator[Study]:
    """``rescore`` writes a run folder's summary, samples and report."""
    options = given.model_copy(update={"bank": given.bank.expanduser(), "out": given.out.expanduser()})
    out = options.out
    if out.is_dir() and not (out / STORE).exists() and {p.name for p in out.iterdir()} - {PRIVATE}:
        what = "a run" if (out / MANIFEST).exists() else "other files"
        raise InputError(f"{out} holds {what}, and no study. Give a new or empty folder as out=.")
    questionnaire = load_questionnaire(options.questionnaire) if options.questionnaire else None
    label_set = read_manifest(options.bank).label_set
    with using(label_set):
        role = build_role(options)
    with using(label_set), locked(out / PRIVATE):
        store = StudyStore(out)
        try:
            source = role.source.manifest
            hashes = role.manifest.hashes
            contents = {
                "the bank's hash": digest(source.task, source.cases, sorted(role.posts)),
                "the questionnaire's hash": digest(repr(questionnaire)) if questionnaire else None,
                **{f"the hash of the {name}": value for name, value in hashes.items()},
            }
            store.fix(options.fixed() | contents | role.pinned())
            yield Study(options, Itinerary(role, options.checks, questionnaire), store, rescore)
        finally:
            store.close()
