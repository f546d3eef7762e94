include: _counterexample_yaml
task: fol_nli_counterexample_level5
dataset_kwargs: {kind: counterexample, level: 5}
