"""Evidence for labels.

explanation.py gathers a world or a proof for each case, and shrinking.py minimises them. verification.py checks them,
and asks the general provers of backends.py about the rest, in the input languages of syntax.py.
"""
