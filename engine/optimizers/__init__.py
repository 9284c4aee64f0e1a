"""How far, and which way, to step. Each optimizer is written once, against a flat weight vector."""
