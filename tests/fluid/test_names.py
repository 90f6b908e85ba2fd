import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations import Fluid
from equations.si.molecule import GROUPS, atom_counts, read_smiles
from equations.si.substances import find_substance, name_key, shipped_names
from equations.si.trade_names import ABBREVIATIONS, NOT_ONE_SUBSTANCE

MEANINGS = {
    "110-54-3": ["Hexane", " N-HEXANE ", "110-54-3"],
    "108-88-3": ["methylbenzene", "C7H8", "C6H5CH3"],
    "124-38-9": ["CO2", "co2", "R744"],
    "630-08-0": ["CO"],
    "811-97-2": ["r-134a", "1,1,1,2-tetrafluoroethane"],
    "132259-10-0": ["Air", "dry air"],
    "R410A.PPF": ["R-410a"],
    "64-17-5": ["C2H5OH", "EtOH"],
    "115-10-6": ["CH3OCH3"],
    "64-19-7": ["CH3COOH"],
    "107-31-3": ["HCOOCH3"],
    "75-07-0": ["CH3CHO"],
    "107-21-1": ["MEG", "HOCH2CH2OH", "ethane-1,2-diol"],
    "141-43-5": ["MEA"],
    "105-59-9": ["MDEA", "N-methyldiethanolamine"],
    "67-63-0": ["IPA", "isopropanol"],
    "75-09-2": ["DCM", "CH2Cl2", "ch2cl2"],
    "75-73-0": ["CF4", "R14"],
    "7446-09-5": ["sulphur dioxide"],
    "7664-39-3": ["HF", "hydrogen fluoride"],
    "111-76-2": ["ethylene glycol monobutyl ether"],
    "110-38-3": ["ethyl decanoate"],
    "109-73-9": ["butylamine"],
}


@pytest.mark.parametrize(("name", "cas"), [(name, cas) for cas, names in MEANINGS.items() for name in names])
def test_what_a_name_means(name, cas):
    assert Fluid(name).cas == cas


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("flue gas", "a mixture.*nitrogen"),
        ("LPG", "propane"),
        ("HD", "deuterium"),
        ("petroleum ether", "n-pentane"),
        ("Natural Gas", "methane"),
        ("hydrochloric acid", "a solution.*hydrogen chloride"),
        ("aqueous ammonia", "loose synonym"),
        ("polyethylene", "loose synonym"),
        ("BTX", "loose synonym"),
        ("Br", "atom.*Br2"),
        ("Co", "atom"),
        ("atomic oxygen", "atom"),
        ("xylene", "o-xylene, m-xylene or p-xylene"),
        ("cresol", "several.*p-cresol"),
        ("picoline", "several"),
        ("dichlorobenzene", "several.*1,2-dichlorobenzene"),
        ("dichloroethylene", "several"),
        ("c3h6", "several.*propene"),
        ("C2H6O", "several.*ethanol"),
        ("C3H7OH", "several.*1-propanol"),
        ("tolune", "did you mean 'toluene'"),
        ("18", "unknown"),
        ("", "unknown"),
        ("sodium chloride", "salt"),
        ("mercury", "metal"),
    ],
)
def test_what_is_not_one_pure_fluid_is_refused_with_candidates(name, message):
    with pytest.raises(ValueError, match=message):
        Fluid(name)


def test_every_listed_name_means_one_substance():
    assert [Fluid(name).name for name in Fluid.names()] == Fluid.names()
    assert len(Fluid.names(fitted=True)) >= 200 and len(Fluid.names()) == len(shipped_names())
    listed = [*shipped_names().items(), *((cas, names.split("|")) for cas, names in ABBREVIATIONS.items())]
    assert [(name, cas) for cas, names in listed for name in names if find_substance(name).cas != cas] == []
    unclear = [name_key(name) for names in NOT_ONE_SUBSTANCE for name in names.split("|")]
    assert len(set(unclear)) == len(unclear)


@settings(max_examples=150)
@given(st.text("CHONSlBrcho()[]=#123456-, ", max_size=12) | st.text(max_size=12))
def test_any_text_is_a_substance_or_a_clear_error(text):
    for read in (find_substance, read_smiles, atom_counts):
        try:
            read(text)
        except ValueError as error:
            assert any(word in str(error) for word in ("substance", "atom", "fluid", "name", "SMILES"))


@pytest.mark.parametrize(
    ("smiles", "groups"),
    [
        ("CC(=O)OCC", {"CH3": 2, "CH2": 1, "C=O": 1, "ester": 1}),
        ("OCCOC", {"CH3": 1, "CH2": 2, "ether": 1, "primary OH": 1, "OH near O": 1}),
        ("Cc1ccccc1O", {"CH3": 1, "ring CH=": 4, "ring C=": 2, "phenol": 1, "rings": 1}),
        ("CC1=CC=CC=C1O", {"CH3": 1, "ring CH=": 4, "ring C=": 2, "phenol": 1, "rings": 1}),
        ("C[N+](=O)[O-]", {"CH3": 1, "nitro": 1}),
        ("C1CCC(CC1)CC#N", {"ring CH2": 5, "ring C": 1, "CH2": 1, "C#": 1, "nitrile": 1, "rings": 1}),
    ],
)
def test_the_groups_of_a_molecule(smiles, groups):
    assert {name: n for name, n in zip(GROUPS, read_smiles(smiles).groups, strict=True) if n} == groups


def run(code):
    done = subprocess.run([sys.executable, "-W", "ignore", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_cold_threads_load_the_handbooks_once():
    code = """
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from equations import Fluid
opened = Counter()
sys.addaudithook(lambda event, args: event == "open" and opened.update([str(args[0])]))
with ThreadPoolExecutor(8) as pool:
    values = set(pool.map(lambda _: Fluid("1-bromopentane").viscosity(T=300, P=1e5).value, range(8)))
print(len(values), max(n for path, n in opened.items() if "pubchem large" in path or "Critical" in path))
"""
    assert run(code) == "1 1\n"


def test_the_shipped_fluids_need_no_extra_and_the_others_name_it(tmp_path):
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["pandas", "chemicals", "thermo"]))
from equations import Fluid, Tube
for name in ("chlorobenzene", "TEG", "neon", "pentane"):
    for method in ("auto", "correlated", "predicted"):
        Fluid(name).transport(T=300, P=1e5, method=method, outside="nan")
    Tube(length=1, radius=0.01).flow(gas=name, P1=1e-3, P2=0, T=400)
Fluid("MEA").fit(T=300, P=1e5, viscosity=0.017).save({str(tmp_path / "mea.json")!r})
Fluid.load({str(tmp_path / "mea.json")!r}).viscosity(T=310, P=1e5)
Fluid.define("mine", formula="C8H10", Tc=617, Pc=3.6e6, omega=0.3, melting_T=180).viscosity(T=300, P=1e5)
try:
    Fluid("1-bromopentane")
except ImportError as error:
    print(error)
"""
    (line,) = run(code).splitlines()
    assert "not a shipped fluid" in line and "pip install" in line
