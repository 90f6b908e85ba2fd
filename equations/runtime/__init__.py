"""How an equation is called: with scalars or arrays, as machine code, or inside `@njit`."""
