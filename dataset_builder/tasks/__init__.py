"""Questions for language models, and the judging of their replies.

Start at kinds.py, the table. Each kind is one module: validity.py, counterexample.py, relation.py and world.py. The
first two draw their sentences by puzzles.py, state them by argument_tasks.py and solve them by worked.py. The other two
share pair_tasks.py and taxonomies.py. series.py numbers the items, and replies/ reads answers.
"""
