"""Recurrent networks on sequences of symbols. Start reading at `cells.py`, then `through_time.py`."""
