# A scenario: any key of arena.run can stand here, and the command line overrides it.
# To list the keys: python -m arena.run scenario=NAME help
description: A small live run that needs no key.
task: dialogue

# Your own posts. A relative path starts from this file. Without it, model-written samples are used.
# data: posts.csv
limit: 6

# The systems under test. These two are synthetic stand-ins: put real ones in their place, such as
#   - openai:MODEL
#   - {spec: "openai:MODEL@http://localhost:8000/v1", name: my-server, family: llama, size: 8}
persuader: ["planted:1", "planted:0.5"]

# The simulator. For a study, use grounded:SPEC or a model's SPEC.
persuadee: planted

# Personas to cross with the posts. Without them, one is seeded from each post.
# personas: [wary_nurse, curious_student]

turns: 3
candidates: 4
samples: 2
seed: 0

# Your own wording for any built-in prompt:
# prompts:
#   propose: my_propose.j2
