"""Type elimination: an exact method for claims about concepts.

decider.py chooses among three searches. encoding.py and constraints.py state the problem over the sets of
type_sets.py. elimination.py works on all types at once, lazy_search.py only on those that it needs, and
finite_worlds.py looks for a small model. world_building.py turns surviving types into a world, and proving.py turns a
refutation into a proof.
"""
