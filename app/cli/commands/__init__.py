"""The work of each command, imported only when it runs."""
