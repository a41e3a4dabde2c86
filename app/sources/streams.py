"""Reading a network stream."""

import threading
import time
from collections.abc import Iterator
from itertools import takewhile

import av
from av.container import InputContainer
from av.stream import Discard

from app.sources.decoding import LONGEST_GAP, Decoder, has_flag, main_video
from app.sources.frames import Frame
from app.sources.kinds import Stream
from app.sources.playing import Pace
from core.errors import StablefaceError

FIRST_FRAME_SECONDS, SILENCE_SECONDS = 20, 8  # after which a connection is given up
OPTIONS = {
    "analyzeduration": "500000",  # microseconds; FFmpeg would hold the first picture back for 5 s
    "rtsp_flags": "prefer_tcp",  # over UDP, a busy network tears the pictures
    "allowed_media_types": "video",
}
PUSHED = ("rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "udp")  # at the sender's own pace
HASTE = 1.02  # a stream with no end plays this much faster, so that a backlog drains
_REFUSALS = av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError


def stream_frames(stream: Stream, rotation: int, stopping: threading.Event) -> Iterator[Frame]:
    """Until the connection ends. FFmpeg's errors quote the URL, so none is passed on."""
    url, timeouts = stream.address(), (FIRST_FRAME_SECONDS, SILENCE_SECONDS)
    try:
        with av.open(
            url, "r", container_options=OPTIONS, timeout=timeouts, metadata_errors="replace"
        ) as container:
            video = main_video(container)
            if video is None:
                raise StablefaceError(f"{stream.label} sends no video. Check the address.")
            video.thread_count = 1  # each further thread would hold a frame back
            for other in container.streams:  # or HLS would fetch every size that is on offer
                other.discard = Discard.default if other is video else Discard.all
            pace, last_frame = _pace(url, container), time.monotonic()

            def worth_reading(_: object) -> bool:
                """Packets may go on coming though none can be decoded."""
                return not stopping.is_set() and time.monotonic() - last_frame < FIRST_FRAME_SECONDS

            packets = takewhile(worth_reading, container.demux(video))
            for frame in Decoder(container, video, rotation).frames(packets):
                if pace and stopping.wait(min(LONGEST_GAP, pace.wait_for(frame))):
                    return
                yield frame
                last_frame = time.monotonic()
    except _REFUSALS:
        raise StablefaceError(
            f"Can't open {stream.label}: it refused the user name or password. Check them."
        ) from None
    except av.FFmpegError:
        return


def _pace(url: str, container: InputContainer) -> Pace | None:
    """What is fetched comes in bursts. Motion JPEG has no timestamps but those FFmpeg invents."""
    untimed = has_flag(container, av.format.Flags.no_timestamps)
    if untimed or url.partition(":")[0].lower() in PUSHED:
        return None
    in_segments = container.format.name in ("hls", "dash")  # whose backlog bridges their gaps
    return Pace(1 if container.duration or in_segments else HASTE)
