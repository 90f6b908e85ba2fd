"""Constants that forms and data loaders share."""

# Angelis et al. combine D in Å²/fs, ε in kcal/mol and m in g/mol without conversion, then multiply by 1e4.
# What they print is this many times the true reduced D* = D √(m/ε) / σ.
ANGELIS_SCALE = 204.548

# The self-term of the Ewald sum on a cubic lattice, in the finite-size correction of D.
YEH_HUMMER = 2.837298
