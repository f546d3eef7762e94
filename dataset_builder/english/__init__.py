"""Reads English as formulas, and writes formulas, proofs and worlds as English. It knows no one language.

To read, start at reading.py. tokens.py splits a sentence, vocabulary.py says what each word can be, grammar.py has
every rule, and pronouns.py finds what `it` and `they` stand for. unread.py lists what is refused, and symbols.py
makes the words of all the sentences agree.

To write, start at writing.py, which builds on phrases.py. proof_text.py and scenes.py use it for evidence. scoped.py
has the stilted English of prompts about pairs. word_classes.py and word_forms.py serve both directions.
"""
