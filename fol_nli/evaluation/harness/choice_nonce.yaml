include: _choice_yaml
task: fol_nli_choice_nonce
test_split: test_nonce
