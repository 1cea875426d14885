"""Eval sets, scorers, the judge, and running an agent on an item."""
