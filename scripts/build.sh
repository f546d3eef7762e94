#!/usr/bin/env bash
# Sets up .venv, rebuilds both papers' configs, compares them with the shipped ones, and shows loaded rows.
# With --all it rebuilds every config.
source "$(dirname "$0")/environment.sh"
install ""
python -m scripts.rebuild "$@"
