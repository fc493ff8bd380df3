"""Runs a Python plugin for the host, through the C ABI that compiled plugins use."""

is_serving = False  # Whether this process is a worker.
