"""Dated claims: the time that they cover, their prices, their yearly rate and their burning cost."""
