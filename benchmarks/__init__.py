"""Speed, measured through the interfaces that users call. Run `python -m benchmarks [name …]`."""
