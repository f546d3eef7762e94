include: _tasks_yaml
task: fol_nli_graded_level0
tag: fol_nli_graded
dataset_kwargs: {kind: relation, level: 0}
