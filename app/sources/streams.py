"""Reading a network stream."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import takewhile
from urllib.parse import urlsplit

import av
from av.container import InputContainer
from av.stream import Discard
from av.video.stream import VideoStream

from stableface.app.crashes import cause_of
from stableface.app.sources import decoding, tls
from stableface.app.sources.kinds import LoginRefused, Stream
from stableface.app.sources.playing import Pace
from stableface.app.sources.playlists import Parts
from stableface.core.errors import StablefaceError
from stableface.core.urls import split_login
from stableface.models.faces.frames import Frame

FIRST_FRAME_SECONDS, SILENCE_SECONDS = 20, 8  # after which a connection is given up
OPTIONS = {
    # Neither files, nor HTTP and TLS, with which FFmpeg would use proxies and any certificate.
    "protocol_whitelist": "tcp,udp,rtp,srtp,rtmp,srt,ftp",
    "analyzeduration": "500000",  # microseconds; FFmpeg would hold the first picture back for 5 s
    "rtsp_flags": "prefer_tcp",  # over UDP, a busy network tears the pictures
    "allowed_media_types": "video",
    "http_persistent": "0",  # both would have HLS take our files for FFmpeg's own connections
    "http_multiple": "0",
}
FETCHED = ("http", "https")
TUNNELLED = {"rtsps": ("rtsp", 322), "rtmps": ("rtmp", 443), "tls": ("tcp", 443)}  # and the port
PUSHED = ("rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srtp", "srt", "udp")  # at the sender's pace
SCHEMES = {*FETCHED, *TUNNELLED, *PUSHED, "tcp", "ftp"}
FORMATS = {"mpegurl": "hls", "multipart/x-mixed-replace": "mpjpeg"}  # by content type
HASTE = 1.02  # a stream with no end plays this much faster, so that a backlog drains
_REFUSALS = av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError

log = logging.getLogger(__name__)


class StreamReader:
    """It outlives a connection, so that the keyring isn't asked for each."""

    def __init__(self, stream: Stream, rotation: int, stopping: threading.Event) -> None:
        self._stream = stream
        self._rotation = rotation
        self._stopping = stopping
        self._url = ""
        self._last_frame = 0.0

    def frames(self) -> Generator[Frame, None, None]:
        """Until the connection ends. The libraries' errors quote the URL, so none is passed on."""
        self._url = self._url or self._stream.address()
        self._last_frame = time.monotonic()
        try:
            with _opened(self._stream, self._url, self._is_wanted) as container:
                yield from self._decoded(container)
            why = "it has ended" if self._is_wanted() else "no picture came in time"
        except (LoginRefused, *_REFUSALS):
            self._url = ""  # the keyring may have a better one by the next time
            why = "it refused the login"
        except (av.FFmpegError, OSError, ValueError) as error:
            why = cause_of(error)
        if not self._stopping.is_set():
            log.info("%s: the connection is closed: %s", self._stream.label, why)
        if not self._url:
            raise LoginRefused(self._stream)

    def _is_wanted(self) -> bool:
        """Data may go on coming though none of it can be decoded."""
        waited = time.monotonic() - self._last_frame
        return not self._stopping.is_set() and waited < FIRST_FRAME_SECONDS

    def _decoded(self, container: InputContainer) -> Iterator[Frame]:
        video = self._video_of(container)
        pace = _pace(self._url, container)
        packets = takewhile(lambda _: self._is_wanted(), container.demux(video))
        for frame in decoding.Decoder(container, video, self._rotation).frames(packets):
            if pace and self._stopping.wait(min(decoding.LONGEST_GAP, pace.wait_for(frame))):
                return
            yield frame
            self._last_frame = time.monotonic()

    def _video_of(self, container: InputContainer) -> VideoStream:
        video = decoding.main_video(container)
        label = self._stream.label
        if video is None:
            raise StablefaceError(f"{label} sends no video. Check the address.")
        codec = video.codec_context
        if excess := decoding.why_too_large(codec.width, codec.height):
            raise StablefaceError(f"Can't watch {label}: {excess}. Choose a smaller stream.")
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
def _opened(stream: Stream, url: str, wanted: Callable[[], bool]) -> Iterator[InputContainer]:
    check_scheme(Stream(url))
    timeouts = FIRST_FRAME_SECONDS, SILENCE_SECONDS
    with ExitStack() as stack:
        if _scheme(url) in FETCHED:
            from stableface.app.sources.web import (  # slow to import, and files don't need it
                Client,
                WebFile,
            )

            client = stack.enter_context(closing(Client(stream, url, timeouts[0], wanted)))
            file = stack.enter_context(WebFile(client, url))
            parts = Parts(client.open_part)
            kind = next((FORMATS[each] for each in FORMATS if each in file.content_type), None)
            stack.enter_context(parts.raising())
            container = decoding.open_input(
                file, OPTIONS, format=kind, timeout=timeouts, io_open=parts.open
            )
            client.set_timeout(SILENCE_SECONDS)
        elif _scheme(url) in TUNNELLED:
            plain = stack.enter_context(_tunnelled(url, stream.certificate))
            container = decoding.open_input(
                plain, OPTIONS | {"rtsp_transport": "tcp"}, timeout=timeouts
            )
        else:
            container = decoding.open_input(url, OPTIONS, timeout=timeouts)
        yield stack.enter_context(container)


@contextmanager
def _tunnelled(url: str, certificate: str) -> Iterator[str]:
    """Gives the URL at which FFmpeg finds the stream without its TLS."""
    bare, login = split_login(url)
    camera = urlsplit(bare)
    (scheme, port) = TUNNELLED[_scheme(url)]
    connect = partial(
        tls.connect, camera.hostname or "", camera.port or port, certificate, FIRST_FRAME_SECONDS
    )
    with tls.tunnel(connect) as address:
        local = f"{login}@{address}" if login else address
        yield camera._replace(scheme=scheme, netloc=local).geturl()


def _scheme(url: str) -> str:
    return url.partition(":")[0].lower()


def _pace(url: str, container: InputContainer) -> Pace | None:
    """What is fetched comes in bursts. Motion JPEG has no timestamps but those FFmpeg invents."""
    untimed = decoding.has_flag(container, av.format.Flags.no_timestamps)
    if untimed or _scheme(url) in PUSHED:
        return None
    in_segments = container.format.name in ("hls", "dash")  # whose backlog bridges their gaps
    return Pace(1 if container.duration or in_segments else HASTE)
