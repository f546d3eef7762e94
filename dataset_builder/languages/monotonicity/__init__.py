"""The monotonicity language of Bowman (2014).

Read sentences.py, then counting.py, the decision procedure. families.py makes the paper's sub-datasets, and configs.py
holds some of them out. language.py ties it together.
"""
