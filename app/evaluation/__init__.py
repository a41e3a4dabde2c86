"""Measuring accuracy on the user's own photos."""
