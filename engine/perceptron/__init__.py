"""Rosenblatt's perceptron: one threshold unit that learns from its mistakes. Start reading at `rule.py`."""
