"""Gas flow through tubes, in SI units."""
