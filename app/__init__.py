"""The command line and the window. The libraries read these settings when they are imported."""

import os

# The matrices are small, and idle BLAS workers spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Without this, some Windows cameras take many seconds to open.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
# OpenCV and FFmpeg print a failing stream's URL, password and all. Stableface words its own errors.
os.environ["OPENCV_LOG_LEVEL"] = "SILENT"
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
