"""The forms in which a run leaves the server, and the one in which it comes back. docs/exports.md is their manual."""
