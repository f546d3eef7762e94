"""The first-order language of Mul and Zuidema (2019), whose sentences are like `all Romans love some Germans`.

Read sentences.py, and then census.py, which decides a pair. bulk.py does the same for arrays of pairs, and language.py
puts both behind the `Language` interface. population.py numbers the related pairs, sampling.py draws them, and
configs.py splits them, with the paraphrase keys of keys.py.
"""
