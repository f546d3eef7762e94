"""Questions for language models.

Start at items.py, which draws one. For a pair, taxonomies.py invents the words, and solutions.py writes the reply. For
a counterexample, puzzles.py draws the sentences, and counterexamples.py writes them out. prompts.py has every prompt.
"""
