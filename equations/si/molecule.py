"""What a formula or a SMILES string says about a molecule."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

# The elements of molecular fluids, in g/mol.
ATOMIC_MASSES = {
    "H": 1.00794,
    "D": 2.014102,
    "B": 10.811,
    "C": 12.0107,
    "N": 14.0067,
    "O": 15.9994,
    "F": 18.998403,
    "Si": 28.0855,
    "P": 30.973762,
    "S": 32.065,
    "Cl": 35.453,
    "Ge": 72.64,
    "As": 74.9216,
    "Se": 78.96,
    "Br": 79.904,
    "I": 126.90447,
    "He": 4.002602,
    "Ne": 20.1797,
    "Ar": 39.948,
    "Kr": 83.798,
    "Xe": 131.293,
}
GROUPS = (
    *("CH3", "CH2", "CH", "C", "ring CH2", "ring C", "C=", "ring CH=", "ring C=", "C#", "F", "Cl", "Br", "I"),
    *("primary OH", "secondary OH", "tertiary OH", "phenol", "acid", "OH near O", "ether", "ring O"),
    *("ester", "C=O", "ring C=O", "amide NH", "amide N", "NH2", "NH", "N", "N=", "nitrile", "nitro"),
    *("S", "S=O", "Si", "P", "other", "rings"),
)
_VOLUMES = {"H": 8.71, "C": 16.35, "N": 14.39, "O": 12.43, "F": 10.48, "Cl": 20.95, "Br": 26.21, "I": 34.53}
_VALENCES = {"B": 3, "C": 4, "N": 3, "O": 2, "P": 3, "S": 2, "F": 1, "Cl": 1, "Br": 1, "I": 1}
_TOKEN = re.compile(r"\[\d*([A-Z][a-z]?|[cnos])@*(H\d?)?[+-]?\d?\]|(Br|Cl|[BCNOPSFIcnos])|%\d\d|[\d()=#/\\-]")
_LONGEST = 2000


def atom_counts(formula: str) -> Counter[str]:
    """The atoms of a formula such as C7H8 or (CH3)2CO. Anything else has none."""
    stack = [Counter[str]()]
    if len(formula) > _LONGEST or not re.fullmatch(r"(\(|([A-Z][a-z]?|\))([1-9]\d{0,3})?)+", formula):
        return Counter()
    for token, count in re.findall(r"([A-Z][a-z]?|[()])(\d*)", formula):
        if token == "(":
            stack.append(Counter())
        elif token == ")" and len(stack) == 1:
            return Counter()
        else:
            part = stack.pop() if token == ")" else {token: 1}
            stack[-1].update({element: n * int(count or 1) for element, n in part.items()})
    return stack[0] if len(stack) == 1 else Counter()


def molar_mass(formula: str) -> float:
    """In kg/mol."""
    atoms = atom_counts(formula) if isinstance(formula, str) else {}
    if not atoms or atoms.keys() - ATOMIC_MASSES.keys():
        raise ValueError(f"{formula!r:.60} is not the formula of a molecular fluid, such as C7H8")
    return sum(ATOMIC_MASSES[element] * count for element, count in atoms.items()) / 1000


@dataclass(eq=False)
class _Atom:
    element: str
    parent: "_Atom | None"
    stated_hydrogens: int | None
    aromatic: bool
    in_ring: bool = False
    bonds: dict["_Atom", int] = field(default_factory=dict)

    @property
    def hydrogens(self) -> int:
        if self.stated_hydrogens is not None:
            return self.stated_hydrogens
        return max(_VALENCES[self.element] - sum(self.bonds.values()) - self.aromatic, 0)

    @property
    def order(self) -> int:
        """That of its highest bond."""
        return max([1 + (self.aromatic and self.element == "C"), *self.bonds.values()])

    @property
    def is_carbonyl(self) -> bool:
        return self.element == "C" and any(x.element == "O" and n == 2 for x, n in self.bonds.items())

    def lineage(self) -> set["_Atom"]:
        atoms, atom = {self}, self
        while atom.parent:
            atoms.add(atom := atom.parent)
        return atoms


def _atoms(smiles: str) -> tuple[list[_Atom], int]:
    """The atoms with their bonds, and the number of rings."""
    tokens = list(_TOKEN.finditer(smiles[:_LONGEST]))
    error = ValueError(f"{smiles!r:.60} is not the SMILES string of one molecule, such as CCO")
    atoms: list[_Atom] = []
    branches: list[_Atom] = []
    open_rings: dict[str, tuple[_Atom, int]] = {}
    last, order, rings = None, 1, 0
    for token in tokens:
        text = token[0]
        if element := token[1] or token[3]:
            hydrogens = None if token[3] else int((token[2] or "H0")[1:] or 1)
            atoms.append(atom := _Atom(element.capitalize(), last, hydrogens, element.islower()))
            if last:
                atom.bonds[last] = last.bonds[atom] = order
            last, order = atom, 1
        elif last is None or (text == ")" and not branches):
            raise error
        elif text == "(":
            branches.append(last)
        elif text == ")":
            last = branches.pop()
        elif text in "=#/\\-":
            order = {"=": 2, "#": 3}.get(text, 1)
        elif text not in open_rings:
            open_rings[text], order = (last, order), 1
        else:
            first, first_order = open_rings.pop(text)
            first.bonds[last] = last.bonds[first] = max(order, first_order)
            for atom in first.lineage() ^ last.lineage():
                atom.in_ring = (atom.parent or atom).in_ring = True
            order, rings = 1, rings + 1
    if not atoms or branches or open_rings or sum(len(token[0]) for token in tokens) != len(smiles):
        raise error
    return atoms, rings


def _oxygen_group(atom: _Atom) -> str:
    first = next(iter(atom.bonds), None)
    if first is None:
        return "other"
    if atom.order == 2 or first.element == "N":
        if first.element != "C":
            return "S=O" if first.element == "S" else ""
        return "ring C=O" if first.in_ring else "C=O"
    carbonyl = any(other.is_carbonyl for other in atom.bonds)
    if not atom.hydrogens:
        return "ester" if carbonyl else "ring O" if atom.in_ring else "ether"
    if carbonyl or first.element != "C":
        return "acid"
    if first.order == 2:
        return "phenol"
    return ("tertiary OH", "secondary OH", "primary OH")[min(first.hydrogens, 2)]


def _group(atom: _Atom) -> str:
    """The group that an atom stands for, or "" if a neighbour stands for it."""
    element, hydrogens = atom.element, atom.hydrogens
    if element == "O":
        return _oxygen_group(atom)
    if element == "C":
        if atom.is_carbonyl or atom.order == 3:
            return "" if atom.is_carbonyl else "C#"
        if atom.order == 2:
            return "C=" if not atom.in_ring else "ring CH=" if hydrogens else "ring C="
        if atom.in_ring:
            return "ring CH2" if hydrogens == 2 else "ring C"
        return ("C", "CH", "CH2", "CH3")[min(hydrogens, 3)]
    if element == "N":
        if sum(other.element == "O" for other in atom.bonds) > 1:
            return "nitro"
        if atom.order > 1 or (atom.aromatic and not hydrogens):
            return "nitrile" if atom.order == 3 else "N="
        if any(other.is_carbonyl for other in atom.bonds):
            return "amide NH" if hydrogens else "amide N"
        return ("N", "NH", "NH2")[min(hydrogens, 2)]
    return element if element in GROUPS else "other"


def _bonds_to_itself(atom: _Atom) -> bool:
    """A hydroxyl three bonds from an acceptor, as in a glycol ether or a lactate, holds less to others."""
    third = (c for a in atom.bonds for b in a.bonds if b is not atom for c in b.bonds if c is not a)
    return any(other.element in ("O", "N") and not other.hydrogens for other in third)


def hydrogens_by_atom(smiles: str) -> Counter[tuple[str, int]]:
    """How many atoms there are of each element with each number of hydrogens."""
    return Counter((atom.element, atom.hydrogens) for atom in _atoms(smiles)[0])


def is_same_molecule(formula: str, smiles: str) -> bool:
    """Whether the two have the same atoms, hydrogen aside."""
    heavy = Counter(atom.element for atom in _atoms(smiles)[0])
    return heavy == {element: n for element, n in atom_counts(formula).items() if element not in ("H", "D")}


def _extent(atoms: list[_Atom]) -> float:
    def farthest(start: _Atom) -> tuple[_Atom, int]:
        reached, queue = {start: 1}, [start]
        for atom in queue:
            queue += (new := [other for other in atom.bonds if other not in reached])
            reached |= dict.fromkeys(new, reached[atom] + 1)
        return queue[-1], reached[queue[-1]]

    return farthest(farthest(atoms[0])[0])[1] / len(atoms)


@dataclass(frozen=True)
class Molecule:
    """`groups` counts each of GROUPS. `hydrogen_bonds` counts the N, O and F atoms that carry hydrogen.

    `extent` is the share of its atoms in its longest chain, and `volume` McGowan's, in m³/mol.
    """

    groups: tuple[int, ...]
    extent: float
    volume: float
    rings: int
    double_bonds: int
    hydrogen_bonds: int


@lru_cache(maxsize=4096)
def read_smiles(smiles: str) -> Molecule:
    atoms, rings = _atoms(smiles)
    counts = Counter(map(_group, atoms))
    donors = [atom for atom in atoms if atom.element in ("N", "O", "F") and atom.hydrogens]
    counts["rings"] = rings
    counts["OH near O"] = sum(atom.element == "O" and _bonds_to_itself(atom) for atom in donors)
    double_bonds = smiles.count("=") + 2 * smiles.count("#") + sum(atom.aromatic for atom in atoms) // 2
    hydrogens = sum(atom.hydrogens for atom in atoms)
    bonds = len(atoms) + hydrogens - 1 + rings
    volume = (
        sum(_VOLUMES.get(atom.element, 25.0) for atom in atoms) + _VOLUMES["H"] * hydrogens - 6.56 * bonds
    )
    groups = tuple(counts[name] for name in GROUPS)
    return Molecule(groups, _extent(atoms), 1e-6 * volume, rings, double_bonds, len(donors))
