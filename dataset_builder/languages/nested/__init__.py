"""The first-order language with relative clauses, `and`, `or` and `no`. docs/nested.md has the grammar."""
