include: _choice_yaml
task: fol_nli_choice_monotonicity
test_split: test_monotonicity
