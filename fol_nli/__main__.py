"""`python -m fol_nli`, which is the form that `torchrun` and `accelerate launch` take."""

from fol_nli.cli import main

if __name__ == "__main__":
    main()
