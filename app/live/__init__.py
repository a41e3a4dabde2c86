"""From frames to names and events."""
