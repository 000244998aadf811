"""Goals: what the user wants to learn, its risk at a given parameter and n, and how to simulate its loss."""
