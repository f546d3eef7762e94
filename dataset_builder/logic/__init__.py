"""What every language shares: relations, lexicons, axioms, formulas and worlds."""
