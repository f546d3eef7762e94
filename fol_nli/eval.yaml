# Inspect tasks. On the Hub: inspect eval hf/OWNER/NAME --model MODEL
name: fol_nli
description: Name the exact entailment relation between two quantified sentences. Chance is 1 in 7.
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
