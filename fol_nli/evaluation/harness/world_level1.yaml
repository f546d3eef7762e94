include: _tasks_yaml
task: fol_nli_world_level1
tag: fol_nli_world
dataset_kwargs: {kind: world, level: 1}
