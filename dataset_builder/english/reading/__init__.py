"""Reads the English sentences of an argument as formulas, or refuses them with the cause.

Start at sentences.py, which calls the rest in this order:

1. tokens.py splits a sentence into words, and vocabulary.py says what each word can be.
2. grammar/ finds every reading of it, in the terms of meanings.py.
3. pronouns.py finds what `it` and `they` stand for.
4. symbols.py gives the words of all the sentences their symbols.
5. rivals.py lists other readings that a careful person might have meant, and notes.py what may surprise the author.

statements.py comes before all this. It finds the premises and the conclusion in a text.
"""
