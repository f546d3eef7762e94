"""The first-order language of Mul and Zuidema (2019)."""
