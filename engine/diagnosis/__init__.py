"""Why a run went wrong. A measurement raises a suspicion, and training its remedy confirms it."""
