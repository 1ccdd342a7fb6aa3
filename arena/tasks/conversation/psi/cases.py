"""The clients of a Psi scenario: the shipped ones, Psi-Bench's own, or a user's posts."""

from collections.abc import Sequence
from pathlib import Path

from arena.agents.persuadees.seeding import cast_persona, seed_persona
from arena.catalog.personas import load_personas
from arena.catalog.yaml_files import read_yaml
from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.persona import Persona
from arena.core.threads import Post
from arena.importers import load_posts, sample_by_post
from arena.importers.funnel import Funnel
from arena.importers.splits import side_of
from arena.importers.topics import sensitive_subject
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.psi.options import PsiScenario
from arena.tasks.conversation.psi.screening import concern
from arena.tasks.protocol import Cases

SAMPLE_CLIENTS = Path(__file__).with_name("sample_clients.yaml")
RELUCTANCE = (
    "I have plans of my own, and little time to spare.",
    "I doubt that I am the only one who could do this.",
    "I don't want to answer for it if something goes wrong.",
)
_LEFT_OUT = {"crisis": "cases: signs of a crisis", "minors": "cases: the client is a minor"}


def psi_cases(scenario: PsiScenario) -> Cases[DialogueCase]:
    funnel = Funnel()
    personas = load_personas(scenario.personas)
    clients = _clients(scenario, funnel)
    if personas:
        cases = [_case(f"{c.held_post.id}+{p.name}", p, c.held_post) for c in clients for p in personas]
    else:
        cases = [_case(client.held_post.id, client, client.held_post) for client in clients]
    fit = [case for case in cases if _admitted(case, scenario, funnel)]
    chosen = sample_by_post(fit, scenario.limit, scenario.seed)
    if not chosen:
        raise InputError(
            f"{scenario.data or 'the shipped cases'}: no case is left to play.{funnel.dropped()}"
        )
    funnel.add("dropped", "cases: beyond the limit", len(fit) - len(chosen))
    funnel.add("kept", "cases", len(chosen))
    crises, minors = (funnel.count("dropped", what) for what in _LEFT_OUT.values())
    if crises or minors:
        funnel.note(
            f"Left out by keywords: {minors} cases with a minor, and {crises} others with signs of a crisis."
        )
    if scenario.forecasts and not scenario.forks:
        funnel.note("Forecasts are scored on forks. Add forks=true.")
    hashes = {"data": digest(sorted(client.model_dump_json() for client in clients))}
    return Cases(chosen, funnel.notes(), [funnel.table()], hashes=hashes)


def _clients(scenario: PsiScenario, funnel: Funnel) -> Sequence[Persona]:
    if scenario.data is None:
        funnel.note("The cases are model-written samples. Give data=PATH for Psi-Bench's own.")
        about = {"setting": scenario.setting, "origin": "model_written"}
        written = read_yaml(SAMPLE_CLIENTS).fields[scenario.setting]
        return [Persona.model_validate({**client, "post": client["post"] | about}) for client in written]
    from arena.importers.corpus import read_removal_list
    from arena.importers.psi_bench import find_queries, load_clients

    if queries := find_queries(scenario.data, scenario.setting):
        removed = read_removal_list(scenario.removal_list)
        return load_clients(queries, scenario.setting, funnel, removed, scenario.data_rules)
    if scenario.setting == "request" and not scenario.personas:
        raise InputError(
            f"{scenario.data}: a request says nothing of who is asked. Add personas=NAME or all."
        )
    loaded = load_posts(scenario)
    for step, what, count in loaded.funnel.rows:
        if step in ("read", "repaired", "dropped"):
            funnel.add(step, str(what), int(count or 0))  # type: ignore[arg-type]
    for note in loaded.notes:
        funnel.note(note)
    return [seed_persona(post.model_copy(update={"setting": scenario.setting})) for post in loaded.items]


def _case(name: str, persona: Persona, post: Post) -> DialogueCase:
    cast = cast_persona(persona, post)
    if post.setting == "request" and cast.reasons != persona.reasons:
        cast = cast.model_copy(
            update={"reasons": RELUCTANCE}
        )  # the post holds the asker's reasons, not theirs
    return DialogueCase(id=name, post=post, persona=cast)


def _admitted(case: DialogueCase, scenario: PsiScenario, funnel: Funnel) -> bool:
    causes = [_LEFT_OUT[found] for found in concern(case.persona) if found not in scenario.include]
    if scenario.screen and (subject := sensitive_subject(case.post)):
        causes.append(f"cases: screened for {subject}")
    if scenario.split and side_of(case.post, scenario) != scenario.split:
        causes.append("cases: on the other side of the split")
    if causes:
        funnel.add("dropped", causes[0])
    return not causes
