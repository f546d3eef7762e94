"""The first-order language with relative clauses, `and`, `or` and `no`. docs/nested.md has the grammar and the
argument.

Read syntax/, decide/, proof/ and sample/, in that order. pairs.py runs the first three on a pair, language.py puts that
behind the `Language` interface, and entries.py holds many sentences at once.
"""
