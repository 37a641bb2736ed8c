"""The default engine: word2vec with negative sampling, compiled by Numba."""
