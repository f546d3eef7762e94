"""The papers' tables and ours: what to run, running it, and the results file."""
