"""General provers, their input languages, and the check of a label that does not trust the labeller."""
