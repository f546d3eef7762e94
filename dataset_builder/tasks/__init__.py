"""Questions for language models, each over a taxonomy of its own, with worked solutions."""
