"""How alike two pictures are, by DINOv2-small in this process. It needs the ``images`` extra."""

from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from arena.core.errors import InputError
from arena.core.pictures import Picture
from arena.files.pictures import pixels_of
from arena.llm.pinned import PinnedModel

DINO = PinnedModel("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")
# The model's own preprocessing, which transformers would do with torchvision.
_SIDE, _CROP = 224, 224 / 256
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def require_encoder() -> None:
    if not all(map(find_spec, ("torch", "transformers"))):
        raise InputError('comparing pictures needs the images extra. In the clone: pip install ".[images]"')


def picture_cosine(one: Picture, other: Picture) -> float:
    """Of the squares at their centres. The first call downloads the model (88 MB)."""
    return round(float(_vector(one) @ _vector(other)), 4)


@lru_cache(maxsize=50_000)
def _vector(picture: Picture) -> Any:
    import torch
    from numpy import array
    from PIL.Image import Resampling

    image = pixels_of(picture)
    x, y, half = image.width / 2, image.height / 2, _CROP * min(image.size) / 2
    centre = image.resize((_SIDE, _SIDE), Resampling.BICUBIC, (x - half, y - half, x + half, y + half))
    values = torch.tensor((array(centre) / 255 - _MEAN) / _SPREAD, dtype=torch.float32)
    with torch.inference_mode():
        vector = _encoder()(values.permute(2, 0, 1)[None]).pooler_output[0]
    return (vector / vector.norm()).numpy()


@cache
def _encoder() -> Any:
    import transformers

    transformers.logging.disable_progress_bar()
    DINO.fetch("config.json")
    return transformers.Dinov2Model.from_pretrained(DINO.fetch("model.safetensors").parent)
