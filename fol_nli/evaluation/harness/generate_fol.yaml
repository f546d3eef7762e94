include: _generate_yaml
task: fol_nli_generate_fol
test_split: test_fol
