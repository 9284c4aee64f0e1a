"""Ravine's mathematics, on NumPy arrays. It knows nothing of HTTP, storage or drawing."""

# Raise this whenever a spec stops giving the same numbers. Saved runs record it.
VERSION = "2"
