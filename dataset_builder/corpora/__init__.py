"""From a config to splits that have passed the leak checks.

Start at catalogue.py, the list of configs, and checks.py. prompts.py and graded.py are the configs for language models.
fresh_rows.py and holding_out.py are behind `generate` and `hold_out`.
"""
