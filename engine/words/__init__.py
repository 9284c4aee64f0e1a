"""Classifying a word from the vectors of the words around it. Start reading at `model.py`."""
