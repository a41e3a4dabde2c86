"""One window for each data folder. A second launch hands over to the first and ends."""

import hashlib
import time
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from stableface.core.errors import StablefaceError

PATIENCE_SECONDS = 5


class Instance(QObject):
    called = Signal(str)  # with the source that the second launch was given, if any

    def __init__(self, home: Path) -> None:
        super().__init__()
        # The runtime folder is the user's alone: a source can hold a password.
        private = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.RuntimeLocation)
        digest = hashlib.sha256(bytes(home.resolve())).hexdigest()[:12]
        self._address = f"{private}/stableface-{digest}"
        self._lock = QLockFile(f"{self._address}.lock")
        self._lock.setStaleLockTime(0)  # stale when its process is gone, never by age
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self, source: str = "") -> bool:
        """False if another window has this folder, and has been told."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._lock.tryLock(100):  # its holder may still be starting, or just quitting
            if self._lock.error() is not QLockFile.LockError.LockFailedError:
                return True  # nowhere to keep a lock is no reason not to start
            if self._call(source):
                return False
            if time.monotonic() > deadline:
                raise StablefaceError("Stableface is running but doesn't answer. End it first.")
        QLocalServer.removeServer(self._address)  # left by a crash
        self._server.listen(self._address)
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _call(self, source: str) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._address)
        if not socket.waitForConnected(500):
            return False
        socket.write(source.encode(errors="surrogateescape") + b"\0")
        socket.waitForBytesWritten(1000 * PATIENCE_SECONDS)
        return True

    def _answer(self) -> None:
        socket = self._server.nextPendingConnection()
        heard = bytearray()

        def listen() -> None:
            heard.extend(socket.readAll().data())
            if heard.endswith(b"\0"):
                self.called.emit(heard[:-1].decode(errors="surrogateescape"))

        socket.readyRead.connect(listen)
        socket.disconnected.connect(socket.deleteLater)
