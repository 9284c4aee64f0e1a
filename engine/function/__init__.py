"""Typed surfaces: an expression in x and y, parsed and differentiated exactly. It is never run as code."""
