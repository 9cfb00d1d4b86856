"""Markov chains for points of the triangle, in bits. Knows nothing of notes, voices or time."""

from generator.chains.library import nearest_random
from generator.chains.measures import Chain, measure
from generator.chains.solved import SYMBOLS, chain_at
from generator.chains.table import LOOPS_BELOW

__all__ = ["LOOPS_BELOW", "SYMBOLS", "Chain", "chain_at", "measure", "nearest_random"]
