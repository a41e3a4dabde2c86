"""Photos as phones, cameras and editors save them, and folders as people keep them."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from stableface.app.sources.formats import Unreadable
from stableface.app.sources.kinds import Photo, Video, expand_source, parse_source
from stableface.app.sources.photos import read_photo
from stableface.app.sources.videos import VideoFile
from stableface.core.errors import StablefaceError
from tests.clips import alike, ffmpeg
from tests.helpers import generated, save

TURNS = {
    1: None,
    2: Image.FLIP_LEFT_RIGHT,
    3: Image.ROTATE_180,
    4: Image.FLIP_TOP_BOTTOM,
    5: Image.TRANSPOSE,
    6: Image.ROTATE_90,
    7: Image.TRANSVERSE,
    8: Image.ROTATE_270,
}
PICTURE = generated(0, 3)
IMAGE = Image.fromarray(PICTURE[..., ::-1])
GREY = np.asarray(IMAGE.convert("L"))
PREVIEW = {"tiffinfo": {254: 1}}


def oriented(tag):
    exif = Image.Exif()
    exif[0x0112] = tag
    return IMAGE if TURNS[tag] is None else IMAGE.transpose(TURNS[tag]), {"exif": exif.tobytes()}


def read(path):
    assert isinstance(parse_source(str(path)), Photo), path.name
    return read_photo(path, pytest.fail)


def test_colour_photos_in_every_form_give_the_plain_picture(tmp_path):
    forms = {f"turned {tag}.jpg": oriented(tag) for tag in TURNS}
    forms |= {f"turned.{kind}": oriented(6) for kind in ("png", "webp", "tiff")}
    forms |= {f"plain.{kind}": (IMAGE, {}) for kind in ("JPG", "avif", "bmp", "gif")}
    forms |= {
        "alpha.png": (IMAGE.convert("RGBA"), {}),
        "palette.png": (IMAGE.quantize(), {}),
        "cmyk.jpg": (IMAGE.convert("CMYK"), {}),
        "slow.jpg": (IMAGE, {"progressive": True}),
        "really a png.jpg": (IMAGE, {"format": "PNG"}),
        "no suffix": (IMAGE, {"format": "JPEG"}),
        "depth map.jpg": (IMAGE, {"format": "MPO", "append_images": [IMAGE.convert("L")]}),
    }
    for name, (form, options) in forms.items():
        form.save(tmp_path / name, **options)
    save(tmp_path / "colour 16.png", PICTURE.astype(np.uint16) * 257)
    shutil.copy(Path(__file__).with_name("generated-faces-turned.heic"), tmp_path)
    for path in tmp_path.iterdir():
        assert alike(read(path), PICTURE), path.name


def test_grey_photos_of_every_depth_give_the_plain_picture(tmp_path):
    deep = GREY.astype(np.uint16) * 257
    forms = {
        "plain.png": Image.fromarray(GREY),
        "alpha.png": IMAGE.convert("LA"),
        "deep.png": Image.fromarray(deep),
        "deep.tif": Image.fromarray(deep),
        "big-endian.tif": Image.frombytes("I;16B", IMAGE.size, deep.astype(">u2").tobytes()),
        "float.tif": Image.fromarray(GREY.astype(np.float32) / 255),
    }
    for name, form in forms.items():
        form.save(tmp_path / name)
        assert alike(read(tmp_path / name), cv2.merge([GREY] * 3), 1), name


def test_a_jpeg_without_its_end_is_read_unless_most_of_it_is_missing(tmp_path):
    path = save(tmp_path / "a.jpg", PICTURE)
    said = []
    path.write_bytes(path.read_bytes()[:-2])
    assert alike(read_photo(path, said.append), PICTURE)
    assert "a.jpg is damaged" in said[0]
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(Unreadable, match="cut short"):
        read_photo(path)


@pytest.mark.parametrize("kind", ["gif", "png", "webp", "tif"])
def test_every_picture_of_an_animation_is_read(tmp_path, kind):
    path = tmp_path / f"later.{kind}"
    Image.fromarray(generated()).save(
        path, append_images=[IMAGE.copy()], save_all=True, duration=200
    )
    assert isinstance(parse_source(str(path)), Video)
    _, second = VideoFile(path).frames()
    assert alike(second.picture, PICTURE) and second.time == (1 if kind == "tif" else 0.2)


def test_a_thumbnail_before_the_page_is_passed_over(tmp_path):
    page = IMAGE.copy()
    page.encoderinfo = {"tiffinfo": {254: 0}}
    IMAGE.resize((64, 36)).save(tmp_path / "a.tif", append_images=[page], save_all=True, **PREVIEW)
    assert alike(read(tmp_path / "a.tif"), PICTURE)


def test_a_format_that_is_not_read_is_named(tmp_path):
    IMAGE.save(tmp_path / "1.NEF", "TIFF", **PREVIEW)
    IMAGE.save(tmp_path / "2 really dng.tif", tiffinfo={50706: b"\1\4\0\0"})
    (tmp_path / "3").write_bytes(b"\0\0\0\x18ftypcrx " + bytes(64))
    (tmp_path / "4.jxl").write_bytes(b"\xff\x0a" + bytes(64))
    (tmp_path / "5.jpg").write_bytes(b"\0\0\0\x0cJXL \r\n\x87\n" + bytes(64))
    names = ["RAW"] * 3 + ["JPEG XL"] * 2
    for source, name in zip(expand_source(str(tmp_path)), names, strict=True):
        with pytest.raises(Unreadable, match=f"it is .*{name}.*doesn't read"):
            read(source.path)


def test_a_rare_picture_format_is_named_too(tmp_path):
    IMAGE.save(tmp_path / "a.pcx")
    with pytest.raises(Unreadable, match="it is PCX"):
        read(tmp_path / "a.pcx")


def test_a_folder_gives_its_photos_and_videos_and_nothing_else(tmp_path, plain):
    photo = save(tmp_path / "trip" / "a.jpg", PICTURE)
    for name in ("#recycle/b.jpg", "@eaDir/c.jpg", ".hidden.jpg", "MVI_1.THM"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(photo, tmp_path / name)
    for name in ("a.jpg.json", "notes.txt", "a.xmp", "README", "Thumbs.db", "art.nfo", "a.pdf"):
        (tmp_path / name).write_text("Summer at the lake\n" * 200)
    cover = "-f lavfi -i sine=d=0.1 -map 0 -map 1 -c:v copy -disposition:v attached_pic"
    ffmpeg(photo, cover, tmp_path / "song.flac")
    for name in ("clip", "clip.LRV", "clip.jpg"):
        shutil.copy(plain, tmp_path / name)
    found = [(type(each), each.below / each.path.name) for each in expand_source(str(tmp_path))]
    videos = [(Video, Path(name)) for name in ("clip", "clip.LRV", "clip.jpg")]
    assert found == [*videos, (Photo, Path("trip/a.jpg"))]


def test_a_folder_of_notes_says_that_it_has_no_pictures(tmp_path):
    (tmp_path / "notes.txt").write_text("Summer")
    with pytest.raises(StablefaceError, match="no photos or videos"):
        expand_source(str(tmp_path))


def test_a_file_url_is_its_file(tmp_path, plain):
    video = Path(shutil.copy(plain, tmp_path / "Zoë at 100%.mp4"))
    assert expand_source(video.as_uri()) == [Video(str(video))]
    assert [each.path for each in expand_source(tmp_path.as_uri())] == [video]


def test_an_animation_has_the_limit_of_a_video(tmp_path, monkeypatch):
    monkeypatch.setattr("stableface.app.sources.decoding.MOST_PIXELS_A_FRAME", 1000)
    IMAGE.save(tmp_path / "a.tif", append_images=[IMAGE.copy()], save_all=True)
    with pytest.raises(Unreadable, match="more than 1,000 pixels"):
        list(VideoFile(tmp_path / "a.tif").frames())
