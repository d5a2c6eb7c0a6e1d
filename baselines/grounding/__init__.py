"""Grounders that are made of the baselines' own parts."""

from baselines.grounding.regions import Regions

__all__ = ["Regions"]
