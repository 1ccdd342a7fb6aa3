"""Pictures as cameras, editors and accidents leave them."""

import base64
import io
import random
import struct
import zlib

import pytest
from PIL import Image

from arena.core.errors import RunStopped
from arena.files.pictures import MOST_BYTES, BadPicture, encoded, read_picture

RED, WHITE = (255, 0, 0), (255, 255, 255)
ORIENTATION, GPS, DESCRIPTION = 0x0112, 0x8825, 0x010E


def sent(file):
    media_type, data = encoded(read_picture(file))
    image = Image.open(io.BytesIO(content := base64.b64decode(data)))
    assert media_type == Image.MIME[image.format]
    return image, content


def near(colour):
    return pytest.approx(colour, abs=12)


@pytest.mark.parametrize(
    ("form", "mode"),
    [
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("PNG", "P"),
        ("GIF", "P"),
        ("WEBP", "RGB"),
        ("TIFF", "RGB"),
        ("BMP", "RGB"),
        ("AVIF", "RGB"),
    ],
)
def test_the_content_tells_the_format_whatever_the_name(tmp_path, form, mode):
    Image.new("RGB", (40, 30), RED).convert(mode).save(file := tmp_path / "PHOTO.JPG", form)
    image, _ = sent(file)
    assert image.format in ("PNG", "JPEG")
    assert (image.size, image.getpixel((5, 5))) == ((40, 30), near(RED))


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_photo_goes_upright_and_small_and_without_its_metadata(tmp_path, form):
    photo, exif = Image.new("RGB", (2200, 1100), WHITE), Image.Exif()
    photo.paste(RED, (0, 0, 500, 1100))
    exif.update({ORIENTATION: 6, DESCRIPTION: "SECRET", GPS: {1: "N", 2: (53.0, 48.0, 0.0)}})
    photo.save(file := tmp_path / "photo", form, exif=exif, comment="SECRET", xmp=b"SECRET", method=0)
    file.write_bytes(file.read_bytes() + b"SECRET")
    (image, content), picture = sent(file), read_picture(file)
    assert image.size == (picture.width, picture.height) == (512, 1024)
    assert (image.getpixel((250, 10)), image.getpixel((250, 1000))) == (near(RED), near(WHITE))
    assert b"SECRET" not in content
    assert not image.getexif()


def test_what_is_transparent_is_white_and_hides_nothing(tmp_path):
    Image.new("RGBA", (9, 9), (*RED, 0)).save(tmp_path / "alpha.png")
    Image.new("P", (9, 9), 0).save(tmp_path / "keyed.gif", transparency=0)
    assert [sent(file)[0].getpixel((1, 1)) for file in tmp_path.iterdir()] == [WHITE] * 2


def test_an_animation_is_its_first_frame_and_deep_grey_stays_grey(tmp_path):
    frames = [Image.new("RGB", (9, 9), colour) for colour in (RED, WHITE)]
    frames[0].save(tmp_path / "moving.gif", save_all=True, append_images=frames[1:])
    Image.new("I;16", (9, 9), 100 * 257).save(tmp_path / "scan.png")
    assert sent(tmp_path / "moving.gif")[0].getpixel((1, 1)) == RED
    assert sent(tmp_path / "scan.png")[0].getpixel((1, 1)) == near((100, 100, 100))


def test_thirteen_pictures_of_pure_noise_fit_in_one_request_to_anthropic(tmp_path):
    Image.frombytes("RGB", (1024, 1024), random.Random(0).randbytes(3 * 1024**2)).save(tmp_path / "noise.png")
    assert 13 * len(encoded(read_picture(tmp_path / "noise.png")).base64) < 32_000_000


def png(side=None):
    """With ``side``, its header claims that size."""
    Image.effect_noise((64, 64), 50).save(buffer := io.BytesIO(), "PNG")
    content = buffer.getvalue()
    header = b"IHDR" + struct.pack(">II", side or 64, side or 64) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is broken"),
        (lambda: b"<html>Sign in</html>", "in none of the formats"),
        (lambda: b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "in none of the formats"),
        (lambda: png()[:900], "is broken"),
        (lambda: png(9_000), "more than 64 million pixels"),
        (lambda: png(90_000), "more than 64 million pixels"),
        (lambda: png() + bytes(MOST_BYTES), "the limit is 20 MB"),
    ],
)
def test_a_file_that_can_not_be_shown_says_why(tmp_path, make, cause):
    (file := tmp_path / "a.png").write_bytes(make())
    with pytest.raises(BadPicture, match=cause):
        read_picture(file)


def test_a_file_that_changes_during_the_run_is_not_sent_under_its_old_hash(tmp_path):
    Image.new("RGB", (9, 9), RED).save(file := tmp_path / "a.png")
    picture = read_picture(file)
    Image.new("RGB", (9, 9), WHITE).save(file)
    with pytest.raises(RunStopped, match=r"a\.png has changed"):
        encoded(picture)
