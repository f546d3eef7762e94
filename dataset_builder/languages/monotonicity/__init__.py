"""The monotonicity language of Bowman (2014)."""
