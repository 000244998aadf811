"""The command line. It needs no display and imports no Qt."""
