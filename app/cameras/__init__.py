"""Running cameras, and making events of what they see."""
