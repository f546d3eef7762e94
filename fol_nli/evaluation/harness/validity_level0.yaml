include: _validity_yaml
task: fol_nli_validity_level0
dataset_kwargs: {kind: validity, level: 0}
