"""Small networks of one shape, trained side by side: each lane holds a run, where it otherwise holds an example.

The passes and the update rules are the usual ones. Numba compiles them once more, for weights that are lanes.
"""
