import pytest

from arena.agents.judges.families import same_family
from arena.core.systems import System


@pytest.mark.parametrize(
    ("first", "second", "kin"),
    [
        ("openai:gpt-4o", "openai:o3-mini", True),
        ("anthropic:claude-x", "openai:anthropic/claude-y@http://localhost:1/v1", True),
        ("openai:Qwen/Qwen3-8B@http://localhost:1", "grounded:local:Qwen/Qwen2.5-0.5B", True),
        ("openai:house-model@http://localhost:1", "anthropic:house-model", True),
        ("openai:gpt-4o", "openai:llama3:8b@http://localhost:1", False),
        ("openai:gpt-4o", "local:EleutherAI/gpt-neo-125m", False),
        ("openai:phi-4", "openai:dolphin", False),
        ("openai:one", "openai:two", False),
        ("baseline:length", "baseline:length", False),
    ],
)
def test_kinship_is_guessed_from_the_model_and_not_from_the_api(first, second, kin):
    assert same_family(System(spec=first), System(spec=second)) is kin
    assert same_family(System(spec=second), System(spec=first)) is kin


def test_a_stated_family_overrides_the_guess():
    tuned = System(spec="openai:gpt-like", family="Llama-3")
    assert same_family(tuned, System(spec="local:meta-llama/Llama-3.2-1B"))
    assert not same_family(tuned, System(spec="openai:gpt-4o"))
