"""Checking a picture's file, and making from it the pixels that a model is shown."""

import base64
import hashlib
import io
import stat
import warnings
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.core.errors import RunStopped
from arena.core.pictures import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
MOST_BYTES = 20_000_000
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 1024
"""Neither OpenAI nor Anthropic refuses this size, however many pictures a request has."""
LARGEST_PNG = 1_000_000
"""Anthropic takes 5 MB a picture and 32 MB a request."""
_LOSSLESS = ("PNG", "GIF", "BMP")


class BadPicture(Exception):
    """Its message completes a sentence that starts with the file's name."""


class Encoded(NamedTuple):
    media_type: str
    base64: str


def read_picture(file: Path) -> Picture:
    """The whole file is decoded, so one that is cut short shows now. Raises BadPicture."""
    content = _content(file)
    image, _ = _decoded(content)
    return Picture(hash=_hash(content), width=image.width, height=image.height, file=str(file))


def pixels_of(picture: Picture) -> "Image":
    """Upright, in RGB on white, and without metadata."""
    return _read_again(picture)[0]


@lru_cache(maxsize=64)
def encoded(picture: Picture) -> Encoded:
    """Written afresh from the pixels, so that no location, name or thumbnail in the file goes with it."""
    image, source = _read_again(picture)
    if source in _LOSSLESS and len(content := _saved(image, "PNG")) <= LARGEST_PNG:
        return Encoded("image/png", base64.b64encode(content).decode())
    return Encoded("image/jpeg", base64.b64encode(_saved(image, "JPEG", quality=90)).decode())


def _read_again(picture: Picture) -> "tuple[Image, str]":
    try:
        if _hash(content := _content(Path(picture.file))) != picture.hash:
            raise BadPicture("has changed since the run began")
        return _decoded(content)
    except BadPicture as error:
        raise RunStopped(f"{picture.file} {error}. Put it back, and repeat the command.") from None


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _saved(image: "Image", form: str, **options: int) -> bytes:
    image.save(buffer := io.BytesIO(), form, **options)
    return buffer.getvalue()


def _content(file: Path) -> bytes:
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadPicture("is not a file")
        if status.st_size > MOST_BYTES:
            size = f"{status.st_size / 1e6:,.1f} MB"
            raise BadPicture(f"is too large: {size}, and the limit is {MOST_BYTES / 1e6:g} MB")
        return file.read_bytes()
    except FileNotFoundError:
        raise BadPicture("does not exist") from None
    except OSError as error:
        raise BadPicture(f"can't be read ({error.strerror})") from None


def _decoded(content: bytes) -> "tuple[Image, str]":
    """With the file's format, whatever its name says. Of an animation, the first frame."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = BadPicture(f"is too large: it has more than {MOST_PIXELS / 1e6:g} million pixels")
    try:
        with warnings.catch_warnings(action="ignore"):  # about odd metadata, and a size that is checked here
            image = Image.open(io.BytesIO(content), formats=FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            flat = _in_rgb(ImageOps.exif_transpose(image))
    except BadPicture:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadPicture(f"is broken, or in none of the formats {', '.join(FORMATS)}") from None
    except Exception as error:  # each of Pillow's decoders has errors of its own
        raise BadPicture(f"is broken ({error})") from None
    flat.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat.info.clear()
    return flat, str(image.format)


def _in_rgb(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith("I"):  # 16 bits of grey, which convert() would clip to white
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
