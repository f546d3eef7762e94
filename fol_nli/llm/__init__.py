"""Language models: reading their replies."""
