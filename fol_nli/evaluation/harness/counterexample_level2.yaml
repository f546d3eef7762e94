include: _counterexample_yaml
task: fol_nli_counterexample_level2
dataset_kwargs: {kind: counterexample, level: 2}
