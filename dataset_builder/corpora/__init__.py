"""Draws a *corpus*, which is all the splits of one config, and checks it for leaks.

Start at catalogue.py, the table of configs, and then read checks.py. prompts.py and graded.py have the configs for
language models. fresh_rows.py is behind `fol_nli.generate`, and holding_out.py and matching.py are behind `hold_out`.
"""
