"""Questions for language models, and the judging of their replies.

There are four kinds of task, and kind.py says what a kind is. Read that first, and then validity.py, which is the main
one. kinds.py is the table of all four, series.py numbers their items, and replies/ reads a model's answer.

validity.py and counterexample.py ask about an argument, which argument_tasks.py states. short_arguments.py draws the
small arguments, and puzzles.py and long_arguments.py draw the others. search.py solves one without knowing the answer,
worked.py tells that search in words, and solution_steps.py checks the words.

relation.py and world.py ask about a pair of sentences. They share pair_tasks.py and taxonomies.py.
"""
