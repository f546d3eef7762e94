"""Evidence for labels: explanations, general provers and their input languages, and verification."""
