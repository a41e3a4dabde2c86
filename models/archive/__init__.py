"""Exports: one ZIP file of people and their visits."""
