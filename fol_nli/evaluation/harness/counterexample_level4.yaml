include: _counterexample_yaml
task: fol_nli_counterexample_level4
dataset_kwargs: {kind: counterexample, level: 4}
