"""What only the two papers' languages use. Their sentences have a fixed row of slots, and so can be numbered.

Read slots.py, which numbers a sentence, and then codes.py, which works on arrays of those numbers. whole.py is the type
of a language that is listed in full.
"""
