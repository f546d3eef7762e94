"""What nested sentences look like, and what they say.

Read sentences.py for the syntax tree, reading.py for the parser, and meaning.py for what a sentence claims.
paraphrase.py and constructions.py each work on the tree.
"""
