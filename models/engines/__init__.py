"""The engines and their networks."""
