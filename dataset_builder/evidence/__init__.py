"""Verdicts and labels with evidence that the checkers have accepted.

arguments.py judges an argument, and checked_argument.py is its result. explanation.py gathers a world or a proof for
each case of a pair, and verification.py checks those. It asks outside_provers.py about the rest, in the languages of
prover_input.py. shrinking.py cuts evidence down, and display.py and pictures.py show it.
"""
