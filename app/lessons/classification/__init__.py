"""Classification and words"""
