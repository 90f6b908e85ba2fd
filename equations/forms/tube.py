"""Gas flow through a tube, from free-molecular to choked.

The tube's length and its two ends are resistances in series, which gives the flow at a small pressure drop.
The gas's inertia takes a further share of the drop, in proportion to the square of the flow.
Three polynomials in variables between 0 and 1 correct the ends, the inertia and the blend of the two. Each
of their terms holds a factor that vanishes where a limit is known.
The terms are chosen by leave-one-out error.
"""

import sympy as sp

from equations.forms.polynomial import Products, Terms
from equations.forms.variables import FLOW_RATE, TUBE, delta, l, p
from equations.model.form import Form
from equations.model.symbolic import Steps, make_form

# j and k vanish in free-molecular flow; a and b in an orifice, and n in a continuum; i without inertia.
END_TERMS = Products("c", "pajkbn", degree=4, holding=("jk", "abn"))
INERTIA_TERMS = Products("x", "pakqbr", degree=3)
BLEND_TERMS = Products("w", "ipakbqs", degree=4, holding=("i",))


def mean_poiseuille() -> sp.Expr:
    """The long tube's coefficient G, averaged from p delta to delta. Each term has a closed average."""
    g1, g2, g3, h1, h2, h3 = sp.symbols("g1:4 h1:4")

    def root_term(rate: sp.Symbol) -> sp.Expr:
        return 2 / (sp.sqrt(1 + rate * delta) + sp.sqrt(1 + rate * p * delta)) - 1

    rational_term = 1 / ((1 + h1 * delta) * (1 + h1 * p * delta)) - 1
    free_molecular = 8 / (3 * sp.sqrt(sp.pi))
    return free_molecular + delta * (1 + p) / 8 + g1 * rational_term + g2 * root_term(h2) + g3 * root_term(h3)


def free_molecular_ends() -> sp.Expr:
    """One over the Clausing factor, less the long tube's 3 l / 8. It starts as 1 + l / 8."""
    f1, f2, f3 = sp.symbols("f1:4")
    return 1 + f1 * sp.log(1 + l * (1 / (8 * f1) + f2 * l / (1 + f3 * l)))


def flow_rate(terms: Terms) -> Form:
    steps = Steps()
    mean = steps("m", delta * (1 + p) / 2)
    bounded = {"p": p}

    def saturating(name: str, x: sp.Expr, half: float) -> None:
        bounded[name] = steps(name, x / (x + half))

    for name, x, half in (("a", l, 2), ("b", l, 30), ("j", mean, 0.4), ("k", mean, 5)):
        saturating(name, x, half)
    bounded["n"] = steps("n", 1 - bounded["k"])
    # In creeping flow an orifice passes W / (1 - p) = 2 m / (3 √π).
    plain_ends = 1 / steps("E_0", free_molecular_ends()) + 2 * mean / (3 * sp.sqrt(sp.pi))
    ends = steps("E", sp.exp(END_TERMS.of(bounded, terms)) / plain_ends)
    resistance = steps("R", ends + l / (sp.sqrt(sp.pi) * steps("G", mean_poiseuille())))
    creeping = steps("W_0", (1 - p) / resistance)
    bounded["q"] = steps("q", ends / resistance)
    saturating("r", creeping * delta, 100)

    inviscid = 2.3 * (1 + p * (1 + p)) * (delta + 4)
    correction = sp.exp(INERTIA_TERMS.of(bounded, terms))
    inertia = steps("X", creeping * delta * correction / (resistance * inviscid))
    share = steps("w", 2 / (1 + sp.sqrt(1 + 4 * inertia)))
    bounded["i"] = steps("i", 1 - share)
    saturating("s", creeping * share * delta, 100)
    result = creeping * share * sp.exp(BLEND_TERMS.of(bounded, terms))
    return make_form(TUBE, FLOW_RATE, result, steps, fixed=sp.symbols("f1:4 g1:4 h1:4"))
