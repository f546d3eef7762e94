"""What nested sentences look like, and what they say.

Read sentences.py for the syntax tree, reading.py for the parser, and concepts.py for the normal form. paraphrase.py,
constructions.py and english.py each work on the tree.
"""
