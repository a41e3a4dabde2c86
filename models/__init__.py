"""The engines, and what is stored."""
