"""The `Language` interface, the table of languages, and one folder for each. Start at language.py."""
