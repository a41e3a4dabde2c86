"""The sound for a met prompt: a turned head can't read, and the system's beep is often silent."""

import threading
import time
from collections.abc import Generator
from contextlib import suppress

import numpy as np

RATE = 44_100
NOTES = (880, 1320)
NOTE_SECONDS = 0.14
VOLUME = 0.3
BUFFER_MS = 50


def waveform() -> np.ndarray:
    """Two rising notes that fade, as 16-bit mono."""
    seconds = np.arange(round(RATE * NOTE_SECONDS)) / RATE
    envelope = np.minimum(seconds / 0.005, (1 - seconds / NOTE_SECONDS) ** 2)
    notes = [np.sin(2 * np.pi * pitch * seconds) * envelope for pitch in NOTES]
    return np.asarray(np.concatenate(notes) * VOLUME * 2**15, np.int16)


def chime() -> None:
    """Returns at once, as a sound server can be slow to answer."""
    threading.Thread(target=_play, name="stableface-chime", daemon=True).start()


def _play() -> None:
    import miniaudio  # PySide6-Essentials has no QtMultimedia

    def chunks(rest: np.ndarray) -> Generator[bytes, int]:
        wanted = yield b""
        while True:
            chunk = rest[:wanted]
            rest = rest[wanted:]
            wanted = yield chunk.tobytes()

    sound = waveform()
    stream = chunks(sound)
    next(stream)
    # Without a loudspeaker, the ring and the next prompt still say it.
    with (
        suppress(miniaudio.MiniaudioError),
        miniaudio.PlaybackDevice(
            nchannels=1, sample_rate=RATE, buffersize_msec=BUFFER_MS, app_name="Stableface"
        ) as device,
    ):
        device.start(stream)
        time.sleep(len(sound) / RATE + 6 * BUFFER_MS / 1000)
