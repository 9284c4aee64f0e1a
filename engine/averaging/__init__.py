"""Predicting with many sets of weights at once: an ensemble of networks, or samples from the posterior."""
