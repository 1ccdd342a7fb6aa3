"""What to tell a user before the first call that may be paid for."""

from arena.core.spec import Kind
from arena.runner.plan import Plan

NO_KEY_PERSUADEE = (
    "Warning: this run pays for model calls against grounded, the persuadee that needs no key. It judges an "
    "argument by its wording and detail, not by whether it is true or follows, and it replies in stock "
    "phrases. So the run can't show that a model argues soundly, or that it can read a freely written reply. "
    "For a study, add persuadee=grounded:SPEC, such as grounded:openai:NAME; dry_run=true gives the cost."
)


def warnings_before_paying(plan: Plan) -> list[str]:
    # In a fidelity run the persuadee is the system under test.
    faced = [each.persuadee for each in plan.manifest.entrants if each.persuadee != each.system]
    no_key = [each.kind is Kind.GROUNDED and not each.parsed.name for each in faced if each]
    return [NO_KEY_PERSUADEE] if plan.served and no_key and all(no_key) else []
