"""Boltzmann machines: networks of stochastic 0/1 units that learn a distribution. Start reading at `general.py`."""
