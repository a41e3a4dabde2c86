"""Reading a network stream."""

import threading
from collections.abc import Iterator

import av
from av.container import InputContainer

from app.sources.decoding import LONGEST_GAP, Decoder, has_flag, main_video
from app.sources.frames import Frame
from app.sources.kinds import Stream
from app.sources.playing import Pace
from core.errors import StablefaceError

TIMEOUT_SECONDS = 8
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
    url = stream.address()
    try:
        with av.open(
            url, "r", container_options=OPTIONS, timeout=TIMEOUT_SECONDS, metadata_errors="replace"
        ) as container:
            video = main_video(container)
            if video is None:
                raise StablefaceError(f"{stream.label} sends no video. Check the address.")
            video.thread_count = 1  # each further thread would hold a frame back
            pace = _pace(url, container)
            for frame in Decoder(container, video, rotation).frames(container.demux(video)):
                if stopping.wait(min(LONGEST_GAP, pace.wait_for(frame)) if pace else 0):
                    return
                yield frame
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
    return Pace(1 if container.duration else HASTE)
