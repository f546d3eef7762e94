include: _tasks_yaml
task: fol_nli_world_level2
tag: fol_nli_world
dataset_kwargs: {kind: world, level: 2}
