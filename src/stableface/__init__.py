"""Stableface."""
