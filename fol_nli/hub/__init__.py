"""Staging, pushing, and model cards."""
