include: _choice_yaml
task: fol_nli_choice_fol
test_split: test_fol
