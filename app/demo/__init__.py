"""The whole job on generated faces."""
