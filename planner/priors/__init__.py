"""Design priors: what the user expects, in the form they gave it, and the law that it stands for."""
