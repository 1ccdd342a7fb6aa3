"""The study as an ordinary run folder. All of it follows from the store and the bank."""

import asyncio
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from arena.core.call_path import digest
from arena.core.summary import Findings, Table
from arena.human.study.annotating import SHEETS
from arena.human.study.calling import forget_calls
from arena.human.study.links import Links
from arena.human.study.options import StudyOptions
from arena.human.study.role import Role
from arena.human.study.roster import Roster, as_csv
from arena.human.study.store import PRIVATE, Participant, StudyStore, Work
from arena.runner.resume import OUTPUTS
from arena.runs.atomic import write_atomically
from arena.runs.episodes import entrant_folder, episode_file
from arena.runs.folder import write_manifest
from arena.runs.usage import read_usage

ANSWERS, PARTICIPANTS = f"{PRIVATE}/answers.csv", f"{PRIVATE}/participants.csv"


class StudyFolder:
    """Episodes and the manifest are kept current answer by answer, and the scores by ``publish``."""

    def __init__(
        self, options: StudyOptions, role: Role, store: StudyStore, rescore: Callable[[Path], object]
    ) -> None:
        self.path, self._options, self._role, self._store = options.out, options, role, store
        self._rescore = rescore
        self._findings = Findings()

    def roster(self) -> Roster:
        return Roster(self._store.participants(), self._options.drop_inattentive)

    def write_episode(self, who: Participant, work: Work) -> None:
        if work.case and work.episode:
            name = episode_file(work.case, self._hash(work.case))
            write_atomically(entrant_folder(self.path, self._role.entrant(who)) / name, work.episode)

    def _hash(self, case: str) -> str:
        return self._role.manifest.cases.get(case) or digest(case)

    def write_manifest(self) -> None:
        base, roster = self._role.manifest, self.roster()
        played = [(number, case) for number, case in self._store.played() if number in roster.scored]
        joined = [self._role.entrant(roster.scored[number]) for number in dict(played)]
        study = {"study": self._options.fixed() | {"ethics": self._options.ethics}}
        changes = {
            "scenario": "study",
            "settings": base.settings | study,
            "entrants": (*base.entrants, *{entrant.name: entrant for entrant in joined}.values()),
            "cases": base.cases | {case: self._hash(case) for _, case in played},
            "models": base.models | read_usage(self.path).models,
            "notes": tuple(dict.fromkeys((*roster.notes(), *self._findings.warnings, *base.notes))),
            "tables": (*base.tables, *self._findings.tables),
            "started": datetime.fromtimestamp(self._store.started, UTC).isoformat(timespec="seconds"),
        }
        write_manifest(self.path, base.model_copy(update=changes))

    def restore(self) -> None:
        """Delete whatever the store no longer holds, from every file, and write all that it does hold."""
        everyone = self._store.participants()
        self._findings = Findings()
        for name in (*OUTPUTS, ANSWERS, PARTICIPANTS):
            (self.path / name).unlink(missing_ok=True)
        for partial in (*self.path.glob(".*.partial"), *self.path.glob(f"{PRIVATE}/.*.partial")):
            partial.unlink(missing_ok=True)
        shutil.rmtree(self.path / SHEETS, ignore_errors=True)
        self._restore_episodes(everyone)
        self.write_manifest()
        self._store.scrub()
        forget_calls(self.path, [who.number for who in everyone if who.withdrawn])

    def _restore_episodes(self, everyone: list[Participant]) -> None:
        systems = {entrant_folder(self.path, entrant) for entrant in self._role.manifest.entrants}
        wanted = set()
        for who in everyone:
            for work in self._store.work(who.number).values():
                if work.case:
                    self.write_episode(who, work)
                    name = episode_file(work.case, self._hash(work.case))
                    wanted.add(entrant_folder(self.path, self._role.entrant(who)) / name)
        for folder in set(self.path.glob("episodes/*/")) - systems:
            for stale in set(folder.iterdir()) - wanted:
                stale.unlink()
            if not any(folder.iterdir()):
                folder.rmdir()

    async def publish(self, links: Links) -> None:
        """Write the scores and the report. The slow parts leave the server free to answer."""
        roster, answers = self.roster(), self._store.every_answer()
        table = roster.table(answers)
        by_name = {who.name: self._store.answers(number) for number, who in roster.scored.items()}
        found = await asyncio.to_thread(self._role.findings, self.path, by_name)
        self._findings = found.model_copy(update={"tables": (*found.tables, table)})
        self.write_manifest()
        write_atomically(self.path / PARTICIPANTS, _for_payment(roster, table, links))
        rows = await asyncio.to_thread(as_csv, roster.answer_rows(answers))
        write_atomically(self.path / ANSWERS, rows)
        await asyncio.to_thread(self._rescore, self.path)


def _for_payment(roster: Roster, table: Table, links: Links) -> bytes:
    rows = [
        (*row, who.platform_id, links.code(who.token) if who.finished else None)
        for row, who in zip(table.rows, roster.everyone, strict=True)
    ]
    return as_csv([(*table.columns, "platform id", "code"), *rows])
