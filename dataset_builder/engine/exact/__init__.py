"""Type elimination: an exact method for claims about concepts. docs/engine.md works an example.

A *type* says, for each noun and each phrase of the claims, whether it is true of an individual. The method removes the
types that no individual can have. If a type is left for everything that must exist, the claims have a world.

Start at decider.py, which chooses among three searches. elimination.py works on all types at once, lazy_search.py only
on those that it needs, and finite_worlds.py looks for a small world. encoding.py and constraints.py state the problem
for them, over the sets of type_sets.py. world_building.py turns the surviving types into a world, and proving.py turns
a refutation into a proof.
"""
