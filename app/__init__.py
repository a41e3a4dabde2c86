"""The window, the command line and the API, and what they share."""
