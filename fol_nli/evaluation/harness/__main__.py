"""Prints the folder of the tasks, for a harness's command line."""

from pathlib import Path

print(Path(__file__).parent)
