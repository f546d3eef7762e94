include: _tasks_yaml
task: fol_nli_graded_level4
tag: fol_nli_graded
dataset_kwargs: {kind: relation, level: 4}
