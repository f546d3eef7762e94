include: _tasks_yaml
task: fol_nli_graded_level3
tag: fol_nli_graded
dataset_kwargs: {kind: relation, level: 3}
