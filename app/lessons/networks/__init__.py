"""Networks"""
