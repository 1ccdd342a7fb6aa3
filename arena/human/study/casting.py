"""From the options and the bank to a role."""

from arena.core.errors import InputError
from arena.core.pictures import require_no_pictures
from arena.human.study.annotating import Annotating
from arena.human.study.conversing import BeingPersuaded, Persuading
from arena.human.study.exams import OptionExam, PairExam, TreeExam
from arena.human.study.options import StudyOptions
from arena.human.study.role import Role
from arena.runs.folder import Run, load_run
from arena.runs.release import is_release


def build_role(options: StudyOptions) -> Role:
    source = load_run(options.bank)
    if is_release(source.folder):
        raise InputError(
            f"{options.bank} is a release. Serve a yoked run on it: scenario=yoked bank={options.bank}"
        )
    require_no_pictures(source.folder, source.manifest.hashes, "be put to people")
    if source.pending:
        raise InputError(
            f"{options.bank} is unfinished: {source.pending} of its episodes are pending. "
            "Repeat the command that made it, then serve it."
        )
    role = _role(source, options)
    if not role.posts:
        raise InputError(f"{options.bank} holds no item for role={options.role}. Give another bank=.")
    return role


def _role(source: Run, options: StudyOptions) -> Role:

    traits = source.task.traits
    if options.role == "annotator":
        return Annotating(source)
    if options.role == "persuadee" and options.persuader:
        return BeingPersuaded(source, options, options.persuader)
    if options.role == "persuader":
        if not traits.on_policy:
            raise InputError(f"role=persuader plays the cases of a live run, and {options.bank} is none.")
        return Persuading(source, options)
    if traits.exam_for_people == "trees" or traits.on_policy:
        return TreeExam(source, options)
    if traits.exam_for_people == "pairs":
        return PairExam(source)
    if traits.exam_for_people == "options":
        return OptionExam(source)
    raise InputError(
        f"{options.bank} is a run of scenario={source.manifest.scenario}, which has no exam for people. "
        "Give a live, yoked, perso_behavioral or perso_cognitive run, or add role=annotator."
    )
