"""The first-order language with relative clauses, `and`, `or` and `no`. docs/nested.md has the grammar.

Read syntax/, which reads and writes its sentences, and then sample/, which draws pairs. pairs.py labels a pair,
language.py puts that behind the `Language` interface, and entries.py holds many sentences at once.
"""
