"""The window. Qt is nowhere else."""
