"""Perceptrons"""
