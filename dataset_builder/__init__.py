"""Makes the fol_nli data: lexicon → sentences → labelled pairs → splits → parquet."""

__version__ = "0.1.0"
