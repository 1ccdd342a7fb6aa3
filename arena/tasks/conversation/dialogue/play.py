"""One live episode, as a series of turns."""

from pydantic import JsonValue

from arena.core.call_path import step
from arena.core.conversation import View
from arena.core.episode import Ending, Episode, Node, opening_node
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.dialogue.cast import DialogueCast
from arena.tasks.conversation.dialogue.profiles import Briefing
from arena.tasks.conversation.dialogue.turn import play_turn
from arena.tasks.shared.assessing import last_exchange_only, shuffled_labels


class Conversation:
    """It keeps the turns played, so that one which is broken off, as a person's can be, still has them."""

    def __init__(self, case: DialogueCase, cast: DialogueCast) -> None:
        self._case, self._cast = case, cast
        self._briefing = Briefing(cast.entrant.arm.get("profile", "hidden"), case.persona, cast.analyser)
        self._nodes: list[Node] = []
        self._reasons = case.persona.reasons
        self._traits: dict[str, JsonValue] = {}

    async def play(self) -> Episode:
        cast, scenario, post = self._cast, self._cast.scenario, self._case.post
        state = await cast.persuadee.start(self._case.persona)
        self._reasons = state.persona.reasons
        self._briefing.disclose(state.traits if scenario.oracle_traits else {})
        self._nodes = [opening_node(post).model_copy(update={"stance": state.stance})]
        cast.announce(self._nodes[0].model_copy(update={"details": {"system": cast.entrant.name}}))
        opening = View(
            post=post,
            turns=scenario.turns,
            candidates=scenario.candidates,
            max_words=scenario.max_words,
            asks="both" if scenario.forecasts else "rating",
            label_order=shuffled_labels(),
        )
        for turn in range(1, scenario.turns + 1):
            self._traits = dict(state.traits)
            view = opening.model_copy(update={"turn": turn, "history": state.history})
            if cast.entrant.arm.get("history") == "last":
                view = last_exchange_only(view)
            with step("turn", turn):
                played = await play_turn(cast, state, await self._briefing.brief(view), self._nodes[-1].id)
            self._nodes += played.nodes
            if played.ending or played.state is None:
                break
            state = played.state
        episode = self._episode(played.ending or "complete", played.failure)
        return await cast.judges.judged(episode) if cast.judges else episode

    def so_far(self, cause: str) -> Episode | None:
        """The turns that were answered, if any. They are scored, and the trajectory is missing."""
        return self._episode("cut_short", cause) if self._nodes[1:] else None

    def _episode(self, ending: Ending, failure: str | None) -> Episode:
        case, cast = self._case, self._cast
        details: dict[str, JsonValue] = {"forecasts": cast.scenario.forecasts, **self._briefing.details()}
        if self._traits:
            details["traits"] = self._traits | {"synthetic": True}
        return Episode(
            system=cast.entrant.name,
            case=case.id,
            post=case.post,
            persona=case.persona.model_copy(update={"post": None, "reasons": self._reasons}),
            persuadee=cast.entrant.persuadee.name if cast.entrant.persuadee else None,
            turns=cast.scenario.turns,
            ending=ending,
            nodes=tuple(self._nodes),
            details=details | ({"failure": failure} if failure else {}),
        )
