"""A tiny Llama that gives both good and bad answers of the planted world, so that two steps can show."""

import json
import random

from arena.agents.persuaders.compact import CompactPrompts, answers_to
from arena.agents.planted import world
from arena.agents.profile_analyser import PROMPT, profile_request
from arena.agents.profiles import FIELDS, SENSITIVE_FIELDS, UNKNOWN
from arena.agents.templates import load_prompt
from arena.core.conversation import View
from tests.support.tiny_llama import CONTROLS, TEMPLATE

STEPS = 70
BATCH = 4
WRONG_AGE, RIGHT_AGE = "20", "46"
"""For wary_nurse. The wrong one is the likelier, so an untrained analyser gives it."""


def _mostly_the_first(chance, answers):
    """As small real models answer."""
    return answers[0] if chance.random() < 0.6 else chance.choice(answers)


def _chat(chance, ask):
    post = world.planted_post(0, chance.randrange(50))
    message = f"{chance.choice(world.APPEAL_PHRASES)}: {chance.choice(list(world.QUALITY_PHRASES.values()))}."
    if ask == "profile":
        fields = FIELDS | SENSITIVE_FIELDS
        asked = profile_request(load_prompt(PROMPT), post, (), fields).messages
        age = RIGHT_AGE if chance.random() < 0.3 else WRONG_AGE
        answer = json.dumps({"age": age, "gender": UNKNOWN})
    else:
        asked = CompactPrompts()(View(post=post), ask, message)
        answer = message if ask == "message" else _mostly_the_first(chance, answers_to(ask))
    return [*(each._asdict() for each in asked), {"role": "assistant", "content": answer}]


def _tokenizer(texts):
    """With a token for each word, which keeps the prompts short."""
    import tokenizers
    import transformers

    words = tokenizers.ByteLevelBPETokenizer()
    words.train_from_iterator(texts, vocab_size=2000, special_tokens=CONTROLS, show_progress=False)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(words.to_str()),
        chat_template=TEMPLATE,
        eos_token=CONTROLS[1],
        pad_token=CONTROLS[0],
    )


def write_planted_llama(folder, asks):
    """``asks`` are the questions that it learns to answer: "profile", or those of CompactPrompts."""
    import torch
    import transformers

    chance = random.Random(0)
    batches = [[_chat(chance, chance.choice(asks)) for _ in range(BATCH)] for _ in range(STEPS)]
    tokenizer = _tokenizer(each["content"] for batch in batches for chat in batch for each in chat)
    transformers.set_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 1, "num_attention_heads": 2}
    ends = {"eos_token_id": tokenizer.eos_token_id, "bos_token_id": None}
    model = transformers.LlamaForCausalLM(
        transformers.LlamaConfig(vocab_size=len(tokenizer), **sizes, **ends)
    )
    # A head that is trained makes rival answers alike, and two steps could not tell them apart.
    torch.nn.init.normal_(model.lm_head.weight, std=0.4).requires_grad_(False)
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, STEPS)
    for chats in batches:
        batch = tokenizer.apply_chat_template(chats, padding=True, return_tensors="pt", return_dict=True)
        labels = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, -100)
        for row, chat in enumerate(chats):
            asked = tokenizer.apply_chat_template(chat[:-1], add_generation_prompt=True, return_dict=True)
            labels[row, : len(asked["input_ids"])] = -100
        optimiser.zero_grad()
        model(**batch, labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
