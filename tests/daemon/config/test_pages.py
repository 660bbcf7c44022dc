"""The owner's pages in attract mode, with pictures as people have them."""

import struct
import zlib

import pytest
from PIL import Image

from funfair.daemon.config.advice import advice
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.storage.contents import find_files

from rig import CONFIGS, Rig

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)


def config_with(folder, *pages, base="tv"):
    tables = "".join(f"\n[[attract.pages]]\n{page}\n" for page in pages)
    path = folder / "funfair.toml"
    path.write_text((CONFIGS / f"{base}.toml").read_text() + tables)
    return path


def first_frame(folder, name):
    config = load_config(Source(config_with(folder, f'picture = "{name}"')))
    return config.setup.pages[0].frames[64, 64][0]


def is_near(pixel, colour):
    return all(abs(one - other) < 40 for one, other in zip(pixel, colour, strict=True))


def test_a_phones_jpeg_is_turned_upright_and_fitted_whole(tmp_path):
    photo = Image.new("RGB", (1600, 800), BLUE)
    photo.paste(RED, (0, 0, 800, 800))
    exif = Image.Exif()
    exif[0x0112] = 6  # the left edge is the top
    photo.save(tmp_path / "IMG_1.JPG", exif=exif)
    frame = first_frame(tmp_path, "IMG_1.JPG")
    assert is_near(frame.getpixel((32, 2)), RED)
    assert is_near(frame.getpixel((32, 61)), BLUE)
    assert frame.getbbox() == (16, 0, 48, 64)


@pytest.mark.parametrize(("ink", "paper"), [(RED, BLACK), (BLUE, BLACK), (BLACK, (200, 200, 200))])
def test_a_transparent_logo_gets_a_background_on_which_it_shows(tmp_path, ink, paper):
    logo = Image.new("RGBA", (200, 200), (0, 255, 0, 0))
    logo.paste((*ink, 255), (50, 50, 150, 150))
    logo.save(tmp_path / "logo.png")
    frame = first_frame(tmp_path, "logo.png")
    assert (frame.getpixel((32, 32)), frame.getpixel((2, 2))) == (ink, paper)


@pytest.mark.parametrize(
    ("mode", "colour", "name"),
    [("I;16", 32896, "a.png"), ("CMYK", (0, 0, 0, 127), "a.jpg"), ("LA", (128, 255), "a.png")],
)
def test_other_colour_modes_keep_their_grey(tmp_path, mode, colour, name):
    Image.new(mode, (100, 100), colour).save(tmp_path / name)
    assert is_near(first_frame(tmp_path, name).getpixel((32, 32)), (128, 128, 128))


def test_pages_come_between_the_games_and_an_animation_runs_with_no_file(tmp_path):
    red, blue = (Image.new("RGB", (16, 16), colour) for colour in (RED, BLUE))
    red.save(tmp_path / "a.gif", save_all=True, append_images=[blue], duration=[300, 700])
    config = config_with(tmp_path, 'text = "Grüß Gott"', 'picture = "a.gif"\nseconds = 3')
    with Rig(tmp_path / "state", config, "attract.after_seconds=1") as rig:
        (tmp_path / "a.gif").unlink()
        rig.until(lambda: rig.details.get("page") == "own", step=0.05)
        assert rig.status["caption"].startswith("Grüß Gott")
        rig.until(lambda: rig.screenshot().getpixel((32, 32)) == RED, step=0.05)
        seen = []
        for _ in range(4):
            rig.wait(0.5)
            seen.append(rig.screenshot().getpixel((32, 32)))
        assert seen == [BLUE, RED, BLUE, RED]
        rig.until(lambda: rig.details["page"] == "title", step=0.5)
        rig.until(lambda: rig.details["page"] == "own", seconds=40, step=0.5)
        rig.press("start")
        assert rig.screen == "title"


def enormous_png(side):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(bytes(99)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "no such file"),
        (b"", "is not a PNG"),
        (b"\0\0\0\x18ftypheic", "is not a PNG"),
        (enormous_png(100), "cannot be read"),
        (enormous_png(6000), "over 25 million pixels"),
        (enormous_png(100_000), "far too many pixels"),
    ],
    ids=range(6),
)
def test_a_missing_broken_or_enormous_picture_is_refused_in_words(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "logo.png").write_bytes(data)
    with pytest.raises(ConfigError, match=f"attract.pages.2.picture: logo.png: .*{cause}"):
        load_config(Source(config_with(tmp_path, 'text = "a"', 'picture = "logo.png"')))


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("", "needs text"),
        ('txet = "a"', "did you mean text"),
        ('text="a"\nlanguage="de"', "languages"),
    ],
)
def test_a_page_with_a_mistake_is_named(tmp_path, page, cause):
    with pytest.raises(ConfigError, match=f"attract.pages.1.*{cause}"):
        load_config(Source(config_with(tmp_path, page)))


def test_check_warns_of_letters_that_cannot_be_drawn(tmp_path):
    config = load_config(Source(config_with(tmp_path, 'text = "Größe\\n博物"')))
    assert any(
        "attract.pages.1.text: the screens cannot draw 博 物;" in each for each in advice(config)
    )


def test_a_backup_takes_the_pictures(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "Logo.JPEG")
    assert "Logo.JPEG" in find_files(config_with(tmp_path, 'picture = "Logo.JPEG"'), tmp_path / "s")
