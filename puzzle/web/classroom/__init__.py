"""Worksheets, the projector and the page of a test's answers. Loaded on demand."""
