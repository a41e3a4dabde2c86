"""Files as phones, editors and webcams save them."""

import os
import resource
import shutil
import struct
import subprocess
import zipfile
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from app.demo.generated import Appearance, generate, write_clip
from tests.helpers import generated, save, spawn

TURNS = {
    1: None, 2: Image.FLIP_LEFT_RIGHT, 3: Image.ROTATE_180, 4: Image.FLIP_TOP_BOTTOM,
    5: Image.TRANSPOSE, 6: Image.ROTATE_90, 7: Image.TRANSVERSE, 8: Image.ROTATE_270,
}  # fmt: skip


def oriented(image, tag):
    exif = Image.Exif()
    exif[0x0112] = tag
    return image if TURNS[tag] is None else image.transpose(TURNS[tag]), {"exif": exif.tobytes()}


def test_photos_in_every_form_give_the_plain_result(demo, stableface, tmp_path):
    image = Image.fromarray(generated(0, 3)[..., ::-1])
    sixteen_bit = Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257)
    forms = {f"turned {tag}.jpg": oriented(image, tag) for tag in TURNS}
    forms |= {f"turned.{kind}": oriented(image, 6) for kind in ("png", "webp", "heic", "tiff")}
    forms |= {f"plain.{kind}": (image, {}) for kind in ("JPG", "avif", "bmp", "gif", "heic")}
    forms |= {f"{mode}.png": (image.convert(mode), {}) for mode in ("RGBA", "L", "LA", "P")}
    forms |= {"deep.png": (sixteen_bit, {}), "deep.tif": (sixteen_bit, {})}
    forms |= {"cmyk.jpg": (image.convert("CMYK"), {}), "slow.jpg": (image, {"progressive": True})}
    forms |= {
        "really a png.jpg": (image, {"format": "PNG"}),
        "no suffix": (image, {"format": "JPEG"}),
    }
    forms |= {
        "with depth map.jpg": (image, {"format": "MPO", "save_all": True, "append_images": [image]})
    }
    folder = save(
        tmp_path / "all" / "colour 16.png", generated(0, 3).astype(np.uint16) * 257
    ).parent
    for name, (form, options) in forms.items():
        form.save(folder / name, **options)
    outcome = stableface("identify", "--json", folder)
    assert len(outcome.lines) == len(forms) + 1
    for line, names in zip(outcome.lines, outcome.names, strict=True):
        assert (line["size"], names) == ([640, 360], ["Sample A", None]), line["source"]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    cast = [Appearance(0, 0.25), Appearance(3, 0.75)]
    return write_clip(tmp_path_factory.mktemp("video") / "plain.mp4", generate(cast, 0.4, 30))


def ffmpeg(source, options, target, before=""):
    command = ["ffmpeg", "-v", "error", *before.split(), "-i", source, *options.split(), target]
    subprocess.run(command, check=True)
    return target


ENCODINGS = {
    "h264.MP4": "-c:v libx264",
    "ten bit.mov": "-c:v libx265 -pix_fmt yuv420p10le -tag:v hvc1 -x265-params log-level=none",
    "h264: sound.mkv": "-f lavfi -i sine=d=0.4 -c:v libx264",
    "vp8.webm": "-c:v libvpx -b:v 2M",
    "vp9.webm": "-c:v libvpx-vp9 -cpu-used 8 -live 1",
    "av1.webm": "-c:v libaom-av1 -cpu-used 8",
    "mjpeg.avi": "-c:v mjpeg -q:v 3",
    "late start.mp4": "-c:v libx264 -output_ts_offset 50",
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_video_in_every_form_gives_the_plain_result(demo, stableface, plain, tmp_path, name):
    outcome = stableface("identify", "--json", ffmpeg(plain, ENCODINGS[name], tmp_path / name))
    assert outcome.names == [["Sample A", None]] * 10
    assert [line["time"] for line in outcome.lines] == pytest.approx(np.arange(10) / 25, abs=0.03)


@pytest.mark.parametrize(
    ("degrees", "turn"), [(90, "transpose=1"), (180, "hflip,vflip"), (270, "transpose=2")]
)
def test_video_tagged_as_turned_is_upright(demo, stableface, plain, tmp_path, degrees, turn):
    """The tag is the track header's matrix, written here because ffmpeg's option keeps changing."""
    content = bytearray(ffmpeg(plain, f"-vf {turn}", tmp_path / "turned.mp4").read_bytes())
    cosine, sine = (round(each(np.radians(degrees))) << 16 for each in (np.cos, np.sin))
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, cosine, -sine, 0, sine, cosine)
    (tmp_path / "turned.mp4").write_bytes(content)
    outcome = stableface("identify", "--json", tmp_path / "turned.mp4")
    assert (outcome.lines[0]["size"], outcome.names) == ([640, 360], [["Sample A", None]] * 10)


def test_a_folder_named_in_an_old_encoding(demo, stableface, plain, tmp_path, qapp):
    folder = tmp_path / os.fsdecode("café".encode("latin-1"))
    folder.mkdir()
    shutil.copy(plain, folder)
    outcome = stableface("identify", "--json", folder, "--annotate", folder / "copy.mp4")
    assert outcome.names == [["Sample A", None]] * 10 and (folder / "copy.mp4").exists()


def test_a_variable_rate_keeps_its_times(demo, stableface, plain, tmp_path):
    uneven = ffmpeg(plain, "-vf setpts=N*N/25/TB -vsync vfr", tmp_path / "uneven.mkv")
    times = [line["time"] for line in stableface("identify", "--json", uneven).lines]
    assert times == pytest.approx(np.arange(10) ** 2 / 25, abs=0.002)


def test_a_video_that_breaks_off_says_so(demo, stableface, tmp_path):
    whole = ffmpeg(demo / "Sample A (generated).mp4", "-c copy", tmp_path / "cut.mkv")
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 4])
    outcome = stableface("identify", "--json", whole, status=1)
    assert outcome.lines and "cut.mkv: it breaks off" in outcome.err


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def test_limits_are_refused_within_a_cap_on_memory_and_time(demo, plain, tmp_path):
    png = bytearray(cv2.imencode(".png", generated())[1].tobytes())
    struct.pack_into(">II", png, 16, 30_000, 30_000)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    face = cv2.resize(generated(1)[100:250, 245:395], (56, 56), interpolation=cv2.INTER_AREA)
    crowd = save(tmp_path / "crowd.jpg", np.tile(face, (16, 20, 1)))
    wide = ffmpeg(plain, "-frames:v 1 -s 8000x6000 -c:v mjpeg", tmp_path / "wide.avi")
    outcome = spawn("identify", tmp_path / "huge.png", crowd, wide, preexec_fn=capped)
    pixels, faces, frames = outcome.err.splitlines()
    assert "250,000,000 pixels" in pixels and "40,000,000 pixels" in frames
    assert "crowd.jpg" in faces and "200 faces" in faces

    with (
        zipfile.ZipFile(
            tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("manifest.json", "w") as member,
    ):
        member.writelines([b" " * (1 << 20)] * 300)
    assert "over the limit" in spawn("import", tmp_path / "big.zip", preexec_fn=capped).err
