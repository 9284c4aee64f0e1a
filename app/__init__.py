"""The server, its store and the command line."""
