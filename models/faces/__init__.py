"""Faces in pictures: frames, samples and their quality."""
