"""Holds the labels of a build or of a user's file against what checked worlds and proofs establish."""
