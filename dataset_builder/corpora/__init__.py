"""The table of configs, and the leak checks that every drawn corpus passes."""
