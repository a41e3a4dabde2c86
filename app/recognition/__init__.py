"""From photos and frames to named faces."""
