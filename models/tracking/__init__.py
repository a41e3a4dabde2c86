"""Following faces through video."""
