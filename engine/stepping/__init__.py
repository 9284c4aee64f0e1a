"""What descent needs for a model that works out its own gradient: an objective, and an optimizer's step."""
