"""Learners: small processes that start, step, observe and find a reason to stop."""
