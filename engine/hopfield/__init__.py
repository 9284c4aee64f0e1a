"""Hopfield's net: memories as the minima of an energy. Start reading at `net.py`."""
