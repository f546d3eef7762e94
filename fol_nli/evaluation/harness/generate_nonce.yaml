include: _generate_yaml
task: fol_nli_generate_nonce
test_split: test_nonce
