"""The monotonicity language of Bowman (2014), whose sentences are like `most dog bark`.

Read sentences.py, and then counting.py, which decides a pair. bulk.py does the same for arrays of pairs, and
language.py puts both behind the `Language` interface. families.py makes the paper's sub-datasets, and configs.py holds
some of them out.
"""
