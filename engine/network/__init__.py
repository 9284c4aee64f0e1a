"""The dense feed-forward network. A linear neuron is the case with no hidden layer."""
