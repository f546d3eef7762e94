"""What only maintains this repository. None of it is installed."""
