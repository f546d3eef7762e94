"""Relations, lexicons, sentences and their formulas, the two deciders, and witness worlds."""
