"""A model-written post and arguments against it, and a grounded persuadee to put them to."""

import asyncio
from contextlib import nullcontext

from arena.agents.persuadees.grounded import build_grounded
from arena.agents.persuadees.seeding import cast_persona
from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.persona import Persona
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.systems import System
from arena.core.threads import Post

POST = Post(
    id="cars",
    title="CMV: Cities should ban private cars from their centres",
    text="Traffic fumes make children ill, because engines idle outside schools. Parking wastes land that "
    "should be used for housing. Buses would run faster if the streets were clear of cars.",
)
ARGUMENTS = {
    "evidence": "A study of twelve pedestrian zones found that exhaust pollution simply moved to the ring "
    "roads, where poorer families live. According to the monitoring data, asthma admissions near those "
    "roads rose 9% after the traffic was diverted. Research on congestion charges shows cleaner air "
    "across the whole town, since drivers skip trips instead of detouring.",
    "story": "My mother uses a wheelchair, and when I visited last winter her town had closed its centre to "
    "vehicles. She was stranded at a bus stop with a broken ramp for an hour in the sleet. She had driven "
    "herself to the clinic downtown for twenty years, and now she depends on neighbours for a lift.",
    "values": "A driving ban is unfair to nurses and cleaners who commute at night, when no tram runs. "
    "Wealthy residents keep their taxis while shift workers lose the freedom to reach their jobs. Justice "
    "in transport means respect for the dignity of commuters who cannot afford a flat near downtown.",
    "consequences": "Closing the streets would raise delivery costs for downtown shops, and shoppers will "
    "leave for suburban malls with free garages. That leads to longer drives and more sprawl. In the long "
    "run the centre risks empty storefronts, falling tax revenue and less money for transit.",
    "question": "How would a plumber haul a boiler to a downtown apartment by bus? Who decides which "
    "vehicles get a permit, and what stops the exemptions from swallowing the rule? Where do visitors from "
    "villages without a railway leave their vehicles, if not in giant lots at the edge of town?",
}
OFF_TOPIC = (
    "Slow fermentation gives bread a better crumb, because enzymes have time to break down the starch. "
    "Bakers who chilled their dough overnight got taller loaves, and tasters preferred the flavour."
)


def grounded(version, model=None):
    spec = "grounded:openai:m" if model else "grounded"
    options = PersuadeeOptions(grounded_version=version)
    return build_grounded(Resources(lambda *_: model, {}), System(spec=spec), options)


def converse(*messages, post=POST, sample=0, persuadee=None, person=None, **fields):
    """The states after each message, by default of version 1. Another ``person`` draws other traits."""
    persuadee = persuadee or grounded(1)
    persona = cast_persona(Persona(**{"name": "someone", "description": "Someone."} | fields), post)

    async def talk():
        with nullcontext() if person is None else step(person):
            states = [await persuadee.start(persona)]
        for turn, message in enumerate(messages):
            with step(sample, turn):
                states.append(await persuadee.react(states[-1], message))
        return states[1:]

    return asyncio.run(talk())


def delta_chance(message, **options):
    odds = converse(message, **options)[0].reaction.belief_odds
    return odds["revise"] + odds["reverse"]
