"""What the window works out about people and visits."""
