"""Questions for language models.

Start at items.py, which draws one. taxonomies.py invents its words, and prompts.py and solutions.py write its text.
"""
