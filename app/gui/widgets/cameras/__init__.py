"""Cameras in the window."""
