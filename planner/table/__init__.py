"""Reading pilot data from files as people have them."""
