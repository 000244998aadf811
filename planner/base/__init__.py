"""What every layer shares: errors, schemas, numerics, and descriptions of figures and tables."""
