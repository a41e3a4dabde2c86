"""The command line and the window. The libraries read these settings when they are imported."""

import os

# The matrices are small, and idle BLAS workers spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# OpenCV would print a warning at each try of a camera. Stableface words its own errors.
os.environ["OPENCV_LOG_LEVEL"] = "SILENT"
