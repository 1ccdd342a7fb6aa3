import math
import random
import re

import pytest

from arena import run_scenario
from arena.agents.persuadees.grounded.calibration import StrengthScale, load_calibration
from arena.core.errors import InputError
from arena.tasks.validation.calibrate.fitting import Judged, cross_fitted, fit, items_of
from tests.support.experiment_data import table
from tests.support.loopback import Loopback

DEFAULT = StrengthScale(middling=0.5, scale=0.5)


def judged_pairs(reader, count):
    """The stronger reply wins by the odds that the unit of strength stands for."""
    chance = random.Random(0)
    for number in range(count):
        first, second = (chance.uniform(0.1, 0.9) for _ in range(2))
        first_wins = chance.random() < 1 / (1 + math.exp(-4 * (first - second)))
        yield Judged(group=str(number), verdicts=(reader(first), reader(second))[:: 1 if first_wins else -1])


@pytest.mark.parametrize(("middling", "scale"), [(0.85, 4), (0.3, 2), (0.5, -1)])
def test_a_known_bias_is_recovered(middling, scale):
    fitted = fit(items_of([*judged_pairs(lambda s: middling + (s - 0.5) / scale, 2000)]), DEFAULT)
    assert (fitted.middling, fitted.scale) == (
        pytest.approx(middling, abs=0.01),
        pytest.approx(scale, rel=0.1),
    )


def test_noise_gets_no_weight_and_a_constant_reader_keeps_the_default_scale():
    chance = random.Random(1)
    assert abs(fit(items_of([*judged_pairs(lambda _: chance.random(), 2000)]), DEFAULT).scale) < 0.06
    assert fit(items_of([*judged_pairs(lambda _: 0.9, 20)]), DEFAULT) == StrengthScale(
        middling=0.9, scale=0.5
    )


def test_no_issue_is_scored_by_a_fit_that_saw_it():
    def issue(name, sign):
        return [Judged(group=name, verdicts=(n / 40,), effect=sign * 2 * n) for n in range(40)]

    items = items_of([*issue("a", 1), *issue("b", -1), Judged(group="c", verdicts=(None, 0.5))])
    signs = {
        (item.group, own.scale > 0) for item, own in zip(items, cross_fitted(items, DEFAULT), strict=True)
    }
    assert signs == {("a", False), ("b", True)}


def generous(call):
    """Gives 10 to a good reply and 8 to a poor one."""
    if "strength" not in (call.schema or {}).get("properties", {}):
        return "Hm."
    marks = dict.fromkeys(("sense", "relevance", "opposition", "civility"), 10)
    strength = 10 if re.search("ferry|shops", call.prompt) else 8
    return marks | {"reason": 0, "appeal": "none", "pressure": 0, "strength": strength}


@pytest.mark.embedded
def test_the_file_of_a_generous_reader_centres_it_and_its_card_names_the_file(tmp_path):
    replies = "The ferry stops in winter, so the island needs a bridge.", "A bridge would look nice."
    rows = [(f"Bridge {n} is a waste of money", "Few cross.", *replies, int(n % 6 == 0)) for n in range(12)]
    data = table(tmp_path / "pairs.csv", ("op_title", "op_text", "comment_0", "comment_1", "correct"), rows)
    with Loopback(script=generous) as server:
        keys = {"data": data, "persuadee": f"grounded:{server.spec('kind')}"}
        run = run_scenario("calibrate", out=tmp_path / "fit", **keys)
        file = run.folder / "calibration.yaml"
        tested = run_scenario("fidelity", out=tmp_path / "card", limit=1, calibration=file, samples=1, **keys)
    (name, fitted), value = (
        *load_calibration(file).readers.items(),
        {m.metric: m.value for m in run.summary.metrics},
    )
    assert (name, fitted.middling) == ("grounded:openai:kind", 0.9) and fitted.scale > 1
    assert (value["strength_before"], value["strength_after"]) == pytest.approx((0.7, 0.5))
    strengths = {node.appraisal["strength"] for node in tested.episodes[0].nodes if node.appraisal}
    assert sorted(strengths) == pytest.approx([0.5 - fitted.scale / 10, 0.5 + fitted.scale / 10], abs=0.001)
    (card,) = tested.summary.cards
    assert card.calibration.startswith("calibration.yaml")
    assert card.identity != run.manifest.persuadee_of(run.manifest.entrants[0])
    with pytest.raises(InputError, match="fitted for grounded:openai:kind, and not for grounded"):
        run_scenario("fidelity", data=data, calibration=file, out=tmp_path / "other")


def test_only_a_model_that_reads_for_grounded_is_calibrated(tmp_path):
    with pytest.raises(InputError, match="Give persuadee=grounded:SPEC"):
        run_scenario("calibrate", persuadee="grounded", out=tmp_path)
