"""Pictures in a request: how each API takes them, what they cost, and how a model shows that it sees none."""

import re
from math import ceil
from typing import Any

from arena.core.calls import Request
from arena.core.pictures import Captioned, Picture
from arena.core.spec import Kind, parse_spec
from arena.files.pictures import encoded
from arena.llm.lengths import CHARACTERS_PER_TOKEN, characters

TAKES_NONE = "the model takes no pictures (name one that does, or add images=false)"
IGNORED = "the server seems to ignore pictures: it counts no tokens for them"

# OpenAI's models, by the start of the name. The first that matches counts.
_PER_PATCH = {r"gpt-(4\.1|5[.\d]*)-mini": 1.62, r"gpt-(4\.1|5[.\d]*)-nano": 2.46, "o4-mini": 1.72}
_BASE_AND_PER_TILE = {
    "gpt-4o-mini": (2833, 5667),
    "gpt-4": (85, 170),
    r"gpt-5(\.1)?(-|$)": (70, 140),
    "o[13]": (75, 150),
}
_OTHERS_PER_PATCH = 1.2
_REFUSAL = re.compile(
    r"(not|n't) (a )?(support\w*|accept\w*|multi-?modal).{0,40}\b(image|vision|multi-?modal)"
    r"|not a multi-?modal|(image|vision|multi-?modal)[\w ]{0,20} (not|only) (support|enabled|allowed)"
    r"|(unknown variant|unsupported content|invalid content type).{0,60}\bimage|support image input"
    r"|content.{0,3} must be a string",
    re.IGNORECASE,
)
_ONE_PICTURE = re.compile(r"image.{0,10}(format|size|type|dimension)", re.IGNORECASE)


def show(pictures: Captioned, message: dict[str, Any], api: Kind) -> None:
    """Put the pictures before the message's text, each after its caption."""
    parts: list[dict[str, Any]] = []
    for caption, picture in pictures:
        media_type, data = encoded(picture)
        parts.append({"type": "text", "text": f"{caption}:"})
        if api is Kind.ANTHROPIC:
            parts.append(
                {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}
            )
        else:
            parts.append({"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{data}"}})
    own = message["content"]
    message["content"] = parts + ([{"type": "text", "text": own}] if isinstance(own, str) else own)


def picture_tokens(spec: str, pictures: Captioned) -> int:
    """About how many input tokens they add, by the makers' published rules."""
    name = parse_spec(spec).name.rpartition("/")[2]
    return sum(_tokens(name, picture) + len(caption) // 2 for caption, picture in pictures)


def _tokens(name: str, picture: Picture) -> int:
    def squares(side: float) -> int:
        return ceil(picture.width / side) * ceil(picture.height / side)

    if "claude" in name:
        return ceil(picture.width * picture.height / 750)
    for start, factor in _PER_PATCH.items():
        if re.match(start, name):
            return ceil(factor * squares(32))
    for start, (base, per_tile) in _BASE_AND_PER_TILE.items():
        if re.match(start, name):
            return base + per_tile * squares(512)
    return ceil(_OTHERS_PER_PATCH * squares(32))


def says_it_takes_none(complaint: str) -> bool:
    return bool(_REFUSAL.search(complaint)) and not _ONE_PICTURE.search(complaint)


def seem_ignored(request: Request, input_tokens: int) -> bool:
    """Whether the text alone accounts for the tokens. The thriftiest models spend 64 on a picture."""
    least = sum(min(60, picture.width * picture.height // 2000) for _, picture in request.pictures)
    return input_tokens < characters(request.messages) // CHARACTERS_PER_TOKEN + least
