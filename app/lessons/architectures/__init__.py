"""Other architectures"""
