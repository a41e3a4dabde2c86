"""The Python API, which `stableface` hands out: a thin layer on the workspace and the pipeline."""
