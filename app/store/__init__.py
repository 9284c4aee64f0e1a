"""Saved runs, in one SQLite file. docs/architecture.md describes the format."""
