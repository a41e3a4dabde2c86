import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stableface.core.urls import safe_url, with_safe_urls


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://cam:554/live",
        "rtsp://10.0.0.2/Streaming/Channels/101",
        "rtsp://10.0.0.2/cam/realmonitor?channel=1&subtype=0",
        "rtsp://nvr.local:8554/front_door",
        "rtsp://[::1]:554/h264Preview_01_main",
        "http://cam:8080/?action=stream",
        "https://cam/hls/stream1/index.m3u8",
        "http://cam",
        "clips/a@b.mp4",
    ],
)
def test_a_plain_address_is_kept_whole(url):
    assert safe_url(url) == url


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://ann:hunter2@cam:554/live", "rtsp://cam:554/live"),
        ("rtsp://ann:hun@ter2@cam/live", "rtsp://cam/live"),
        ("rtsp://ann:a@hunter2/r#e:t@cam/live", "rtsp://…"),
        ("rtsp://ann:12/hunter2@cam/live", "rtsp://…"),
        ("rtsp://ann:hunter2", "rtsp://…"),
        ("http://127.0.0.1:81/v?pwd=P@hunter2", "http://127.0.0.1:81/v?…"),
        ("http://cam:81/v?pwd=P@hunter2", "http://…"),
        ("http://cam/v.cgi?fps=5&pw=hunter2&rate=5", "http://cam/v.cgi?fps=5&…"),
        ("http://cam/v?unheard=hunter2", "http://cam/v?…"),
        ("rtsp://cam/user=a_password=hunter2_ch=1", "rtsp://cam/…"),
        ("rtsps://cam:7441/x8Kq2LmZ0pRt5VwB", "rtsps://cam:7441/…"),
        ("rtsp://cam/live/hunter2", "rtsp://cam/live/…"),
        ("rtsp://cam/admin/swordfish", "rtsp://cam/…"),
        ("https://home/api/webhook/porch", "https://home/api/…"),
        ("http://cam/v#hunter2", "http://cam/…"),
        ("http://127.0.0.1@hunter2", "http://…"),  # as release 0.1.0 stored it
    ],
)
def test_only_what_is_harmless_is_shown(url, shown):
    safe = safe_url(url)
    assert re.sub("(?<=…)[0-9a-f]{4}$", "", safe) == shown
    assert safe_url(safe) == safe
    assert with_safe_urls(f"No such command '{url}'. Try") == f"No such command '{safe}'. Try"


@given(st.text("@/:#?&= .a1", max_size=6), st.text("@/:#?&= .a1", max_size=6))
def test_no_punctuation_lets_a_password_through(before, after):
    password = f"{before}hunter2{after}"
    for url in (f"rtsp://ann:{password}@cam/live", f"http://cam:81/v?pw={password}"):
        assert "hunter" not in safe_url(url)
        assert safe_url(safe_url(url)) == safe_url(url)


def test_streams_of_one_host_stay_apart_whatever_their_password():
    door, yard = (f"http://nvr/v.cgi?id={each}&pwd=" for each in ("A1", "B2"))
    assert safe_url(door + "old") == safe_url(door + "new") != safe_url(yard + "old")
    assert safe_url("http://nvr/v?token=A1") != safe_url("http://nvr/v?token=B2")
