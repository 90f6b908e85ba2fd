"""Symbolic regression: closed forms for a table, from Operon, PySR or a stepwise search."""

from fitting.dataset import Dataset
from fitting.search.procedure import search
from fitting.search.result import Candidate, Piece, Search
from fitting.search.settings import Asymptote, Settings

__all__ = ["Asymptote", "Candidate", "Dataset", "Piece", "Search", "Settings", "search"]
