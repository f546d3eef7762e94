"""Verdicts and labels, with evidence that the checkers have accepted. This room is behind three commands.

`argument` is in arguments.py, and checked_argument.py is its result. `explain` is in explanation.py, which gathers a
world or a proof for each case of a pair. `verify` is in verification.py, which checks such evidence, and asks
outside_provers.py about any case that has none.

prover_input.py writes formulas for those provers. shrinking.py cuts evidence down, and display.py and pictures.py show
it.
"""
