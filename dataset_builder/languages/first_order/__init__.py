"""The first-order language of Mul and Zuidema (2019).

Read sentences.py, then census.py, the decision procedure, and worlds.py, which builds its models. bulk.py decides
arrays. population.py numbers the related pairs, sampling.py draws them, and configs.py splits them. language.py ties it
together.
"""
