"""Sweeps: many runs that differ in a few fields, of which only the summaries are kept."""
