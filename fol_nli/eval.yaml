# Inspect tasks. On the Hub: inspect eval hf/OWNER/NAME --model MODEL
name: fol_nli
description: Name the exact entailment relation between two quantified sentences. Chance is 1 in 7.
evaluation_framework: inspect-ai
tasks:
  - id: fol
    config: prompts
    split: test_fol
    field_spec: {input: prompt, choices: choices, target: label}
    solvers: [{name: multiple_choice}]
    scorers: [{name: choice}]
  - id: monotonicity
    config: prompts
    split: test_monotonicity
    field_spec: {input: prompt, choices: choices, target: label}
    solvers: [{name: multiple_choice}]
    scorers: [{name: choice}]
  - id: nonce
    config: prompts
    split: test_nonce
    field_spec: {input: prompt, choices: choices, target: label}
    solvers: [{name: multiple_choice}]
    scorers: [{name: choice}]
  - id: level0
    config: prompts-graded
    split: test_level0
    field_spec: {input: prompt, target: answer}
    solvers: [{name: generate}]
    scorers: [{name: answer, args: {pattern: line}}]
  - id: level1
    config: prompts-graded
    split: test_level1
    field_spec: {input: prompt, target: answer}
    solvers: [{name: generate}]
    scorers: [{name: answer, args: {pattern: line}}]
  - id: level2
    config: prompts-graded
    split: test_level2
    field_spec: {input: prompt, target: answer}
    solvers: [{name: generate}]
    scorers: [{name: answer, args: {pattern: line}}]
  - id: level3
    config: prompts-graded
    split: test_level3
    field_spec: {input: prompt, target: answer}
    solvers: [{name: generate}]
    scorers: [{name: answer, args: {pattern: line}}]
  - id: level4
    config: prompts-graded
    split: test_level4
    field_spec: {input: prompt, target: answer}
    solvers: [{name: generate}]
    scorers: [{name: answer, args: {pattern: line}}]
  - id: level5
    config: prompts-graded
    split: test_level5
    field_spec: {input: prompt, target: answer}
    solvers: [{name: generate}]
    scorers: [{name: answer, args: {pattern: line}}]
