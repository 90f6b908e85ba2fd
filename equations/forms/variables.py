"""The inputs and outputs that the forms share, so that they have one name and meaning everywhere."""

import sympy as sp

from equations.model.form import Variable

rho, T, H, lambda_r, p, l, delta = sp.symbols("rho T H lambda_r p l delta")

DENSITY = Variable("rho", "reduced number density, N σ³ / V")
TEMPERATURE = Variable("T", "reduced temperature, kT / ε")
EXPONENT = Variable("lambda_r", "repulsive exponent of the Mie (λr, 6) potential", default=12)
WIDTH = Variable("H", "reduced slit width, H / σ")

PRESSURE_RATIO = Variable("p", "downstream over upstream pressure")
LENGTH = Variable("l", "tube length over radius")
RAREFACTION = Variable("delta", "upstream rarefaction, R P / (μ v), with v = √(2kT/m)")

DIFFUSION = Variable("D", "reduced self-diffusion coefficient, D √(m/ε) / σ")
VISCOSITY = Variable("eta", "reduced shear viscosity, η σ² / √(mε)")
CONDUCTIVITY = Variable("kappa", "reduced thermal conductivity, κ σ² √(m/ε) / k")
FLOW_RATE = Variable("W", "mass flow over that of a free-molecular orifice into vacuum, √π R² P / v")

BULK = (DENSITY, TEMPERATURE)
MIE = (DENSITY, TEMPERATURE, EXPONENT)
SLIT = (DENSITY, TEMPERATURE, WIDTH)
TUBE = (PRESSURE_RATIO, LENGTH, RAREFACTION)
