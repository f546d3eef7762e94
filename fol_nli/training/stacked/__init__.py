"""Trains several seeds of one model at once, in little more time than one seed takes.

The seeds' models are the members of a stack. layers.py makes one module of them, with the help of prefixes.py.
trainer.py takes the steps, and runs.py keeps the checkpoints and saves each member as an ordinary model.
"""
