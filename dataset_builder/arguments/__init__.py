"""Arguments in plain English: any number of premises, and perhaps a conclusion. They use the nested language's decider.

Read checking.py first. It gets its sentences from reading.py, which splits them (tokens.py), parses them (grammar.py)
and settles which words are the same (vocabulary.py). worlds.py tidies the models, and result.py is what users see.
"""
