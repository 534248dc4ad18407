"""Annotate entities, and score the systems that find them."""
