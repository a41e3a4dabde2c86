"""Faces in pictures: samples, their quality, and following them through video."""
