"""The user's choices, and the secrets that go with them."""
