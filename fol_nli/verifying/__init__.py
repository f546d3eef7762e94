"""Checks the labels of a build or of a user's file against worlds and proofs, which are themselves checked.

Start at driver.py. It goes through the rows, and gives each to the check for its kind: pairs.py, arguments.py or
tasks.py. checks.py says what the three have in common, and findings.py collects what they find.
"""
