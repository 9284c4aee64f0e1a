"""The shape of the error surface, written once for every objective."""
