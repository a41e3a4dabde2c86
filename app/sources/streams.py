"""Reading a network stream."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import av
from av.container import InputContainer
from av.stream import Discard
from av.video.stream import VideoStream

from stableface.app.crashes import cause_of
from stableface.app.sources import decoding, motion_jpeg, tls
from stableface.app.sources.cadence import LONGEST_PATIENCE, Cadence
from stableface.app.sources.kinds import LoginRefused, Stream
from stableface.app.sources.playing import LivePace, Pace
from stableface.app.sources.playlists import Parts
from stableface.app.sources.read_ahead import ReadAhead
from stableface.core.errors import StablefaceError
from stableface.core.urls import split_login
from stableface.models.faces.frames import Frame

if TYPE_CHECKING:
    from stableface.app.sources.web import WebFile

SILENCE_SECONDS = 8  # after which a connection is given up, unless the camera is a slow one
SNAPSHOT_SECONDS = 0.2  # from one request to the next
OPTIONS = {
    # Neither files, nor HTTP and TLS, with which FFmpeg would use proxies and any certificate.
    "protocol_whitelist": "tcp,udp,rtp,srtp,rtmp,srt,ftp",
    "analyzeduration": "500000",  # microseconds; FFmpeg would hold the first picture back for 5 s
    "fpsprobesize": "0",  # and a slow camera's for twenty frames
    "rtsp_flags": "prefer_tcp",  # over UDP, a busy network tears the pictures
    "allowed_media_types": "video",
    "http_persistent": "0",  # both would have HLS take our files for FFmpeg's own connections
    "http_multiple": "0",
}
FETCHED = ("http", "https")
TUNNELLED = {"rtsps": ("rtsp", 322), "rtmps": ("rtmp", 443), "tls": ("tcp", 443)}  # and the port
PUSHED = ("rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srtp", "srt", "udp")  # at the sender's pace
SCHEMES = {*FETCHED, *TUNNELLED, *PUSHED, "tcp", "ftp"}
JPEG_TYPES = ("multipart/", "jpeg", "jpg")  # parts of a content type
_REFUSALS = av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError
_FAILURES = av.FFmpegError, OSError, ValueError

log = logging.getLogger(__name__)


class StreamReader:
    """It outlives a connection, so that the keyring isn't asked for each."""

    def __init__(self, stream: Stream, rotation: int, stopping: threading.Event) -> None:
        self._stream = stream
        self._rotation = rotation
        self._stopping = stopping
        self._url = ""
        self._last_frame = 0.0
        self._cadence = Cadence()

    def frames(self) -> Generator[Frame]:
        """Until the connection ends. The libraries' errors quote the URL, so none is passed on."""
        self._url = self._url or self._stream.address()
        self._last_frame = time.monotonic()
        self._cadence.forget()
        try:
            check_scheme(Stream(self._url))
            yield from self._fetched() if _scheme(self._url) in FETCHED else self._direct()
            why = "it has ended" if self._is_wanted() else "no picture came in time"
        except (LoginRefused, *_REFUSALS):
            self._url = ""  # the keyring may have a better one by the next time
            why = "it refused the login"
        except _FAILURES as error:
            why = cause_of(error)
        if not self._stopping.is_set():
            log.info("%s: the connection is closed: %s", self._stream.label, why)
        if not self._url:
            raise LoginRefused(self._stream)

    def _is_wanted(self) -> bool:
        """Data may go on coming though none of it can be decoded."""
        return not self._stopping.is_set() and self._waited < LONGEST_PATIENCE

    @property
    def _waited(self) -> float:
        return time.monotonic() - self._last_frame

    def _note_frame(self) -> None:
        self._last_frame = time.monotonic()
        self._cadence.note(self._last_frame)

    def _direct(self) -> Iterator[Frame]:
        """FFmpeg's own connections, whose patience can't be changed once they are open."""
        timeouts = LONGEST_PATIENCE, LONGEST_PATIENCE
        url = self._url
        # RTSP describes its streams, and FFmpeg would probe a slow camera for half a minute.
        options = OPTIONS | ({"probesize": "32"} if _scheme(url).startswith("rtsp") else {})
        with ExitStack() as stack:
            if _scheme(url) in TUNNELLED:
                url = stack.enter_context(_tunnelled(url, self._stream.certificate))
                options |= {"rtsp_transport": "tcp"}
            container = stack.enter_context(decoding.open_input(url, options, timeout=timeouts))
            for frame in self._decoded(container, has_end=_scheme(url) == "ftp"):
                yield frame
                self._note_frame()

    def _fetched(self) -> Iterator[Frame]:
        """A reply with just one picture is a snapshot, and is asked for again and again."""
        from stableface.app.sources.web import Client, WebFile  # slow, and files don't need it

        is_snapshot = False
        with closing(Client(self._stream, self._url, LONGEST_PATIENCE, self._is_wanted)) as client:
            while self._is_wanted():
                asked_at = time.monotonic()
                count = 0
                # Cameras refuse a snapshot now and then, when they are busy.
                forgiven = is_snapshot and self._waited < self._cadence.patience(SILENCE_SECONDS)
                with (
                    suppress(*_FAILURES if forgiven else ()),
                    WebFile(client, self._url) as file,
                    closing(self._frames_of(file, Parts(client.open_part))) as frames,
                ):
                    for frame in frames:
                        yield frame
                        count += 1
                        self._note_frame()
                        client.set_timeout(self._cadence.patience(SILENCE_SECONDS))
                is_snapshot = count == 1 or (forgiven and not count)
                if not is_snapshot:
                    return
                self._stopping.wait(asked_at + SNAPSHOT_SECONDS - time.monotonic())

    def _frames_of(self, file: WebFile, parts: Parts) -> Generator[Frame]:
        if any(each in file.content_type for each in JPEG_TYPES):
            jpegs = motion_jpeg.jpegs_in(iter(partial(file.read, 1 << 16), b""))
            yield from motion_jpeg.frames_of(map(self._within_limits, jpegs), self._rotation)
            return
        kind = "hls" if "mpegurl" in file.content_type else None
        timeouts = LONGEST_PATIENCE, LONGEST_PATIENCE
        with (
            parts.raising(),
            decoding.open_input(
                file, OPTIONS, format=kind, timeout=timeouts, io_open=parts.open
            ) as container,
        ):
            yield from self._decoded(container, file.has_end)

    def _decoded(self, container: InputContainer, has_end: bool) -> Iterator[Frame]:
        """What is fetched comes in bursts, so it is played by its timestamps."""
        video = self._video_of(container)
        decoder = decoding.Decoder(video, self._rotation, may_jump=True)
        packets = takewhile(lambda _: self._is_wanted(), container.demux(video))
        untimed = decoding.has_flag(container, av.format.Flags.no_timestamps)
        in_segments = container.format.name in ("hls", "dash")  # whose backlog bridges their gaps
        if untimed or _scheme(self._url) in PUSHED:
            yield from decoder.frames(packets)
        elif has_end or container.duration or in_segments:
            yield from self._on_time(decoder.frames(packets), Pace().wait_for)
        else:
            ahead = ReadAhead(packets)
            pace = LivePace()
            with closing(ahead.items()) as arrivals:
                frames = decoder.frames(arrivals)
                yield from self._on_time(frames, lambda each: pace.wait_for(each, ahead.arrived_at))

    def _on_time(
        self, frames: Iterator[Frame], wait_for: Callable[[Frame], float]
    ) -> Iterator[Frame]:
        return takewhile(lambda frame: not self._stopping.wait(wait_for(frame)), frames)

    def _within_limits(self, jpeg: motion_jpeg.Jpeg) -> motion_jpeg.Jpeg:
        self._check_size(*jpeg.size)
        return jpeg

    def _check_size(self, width: int, height: int) -> None:
        if excess := decoding.why_too_large(width, height):
            label = self._stream.label
            raise StablefaceError(f"Can't watch {label}: {excess}. Choose a smaller stream.")

    def _video_of(self, container: InputContainer) -> VideoStream:
        video = decoding.main_video(container)
        if video is None:
            raise StablefaceError(f"{self._stream.label} sends no video. Check the address.")
        codec = video.codec_context
        self._check_size(codec.width, codec.height)
        codec.thread_count = 1  # each further thread would hold a frame back
        for other in container.streams:  # or HLS would fetch every size that is on offer
            other.discard = Discard.default if other is video else Discard.all
        return video


def check_scheme(stream: Stream) -> None:
    if _scheme(stream.url) not in SCHEMES:
        raise StablefaceError(
            f"{stream.label} is no camera's address. "
            "One starts with rtsp://, rtsps://, http://, https:// or rtmp://."
        )


def certificate_to_trust(stream: Stream) -> str:
    """The fingerprint of the certificate that keeps the stream from opening, if one does."""
    try:
        with closing(StreamReader(stream, 0, threading.Event()).frames()) as frames:
            if next(frames, None):
                return ""
    except tls.UntrustedCertificate as refusal:
        return refusal.fingerprint
    raise StablefaceError(
        f"Can't reach {stream.label} to see its certificate. Check the address and the network."
    )


@contextmanager
def _tunnelled(url: str, certificate: str) -> Iterator[str]:
    """Gives the URL at which FFmpeg finds the stream without its TLS."""
    bare, login = split_login(url)
    camera = urlsplit(bare)
    (scheme, port) = TUNNELLED[_scheme(url)]
    connect = partial(
        tls.connect, camera.hostname or "", camera.port or port, certificate, LONGEST_PATIENCE
    )
    with tls.tunnel(connect) as address:
        local = f"{login}@{address}" if login else address
        yield camera._replace(scheme=scheme, netloc=local).geturl()


def _scheme(url: str) -> str:
    return url.partition(":")[0].lower()
