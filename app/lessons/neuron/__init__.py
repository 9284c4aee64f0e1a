"""One neuron"""
