"""A run's spec: the one source for validation, OpenAPI, the page's controls and links."""
