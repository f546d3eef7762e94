"""The two generators, their splits, and the table of configs."""
