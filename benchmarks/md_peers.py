"""LAMMPS and GROMACS on a configuration of ours. Both are found on PATH, as `lmp` and `gmx`."""

import os
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from simulate import md
from simulate.md.backend import Array
from simulate.md.potential import prefactor


def _cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"OMP_NUM_THREADS": "1", "GMX_MAXBACKUP": "-1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=900)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {(done.stdout + done.stderr)[-1500:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _lammps_start(system: md.System, style: str, skin: float, folder: Path) -> str:
    setup, index = system.setup, np.arange(1, system.setup.n_particles + 1)
    with (folder / "start.data").open("w") as file:
        file.write(f"\n{setup.n_particles} atoms\n{2 if setup.solute else 1} atom types\n")
        file.writelines(
            f"0 {side!r} {axis}lo {axis}hi\n" for side, axis in zip(setup.box, "xyz", strict=True)
        )
        file.write("\nAtoms\n\n")
        np.savetxt(
            file,
            np.column_stack([index, setup.species + 1, system.positions % setup.box]),
            "%d %d %.17g %.17g %.17g",
        )
        file.write("\nVelocities\n\n")
        np.savetxt(file, np.column_stack([index, system.velocities]), "%d %.17g %.17g %.17g")
    exponents = "" if style.startswith("lj") else f"{setup.lambda_r} 6"
    pair = f"pair_style {'mie/cut' if style == 'table' else style} {setup.cutoff}\n"
    pair += f"pair_coeff 1 1 1 1 {exponents}\n"
    if solute := setup.solute:
        assert not solute.repulsive, "LAMMPS has no such pair style"
        pair += f"pair_coeff 2 2 {solute.energy_ratio} {solute.size_ratio} {exponents}\n"
        pair += f"pair_modify mix arithmetic\nmass 2 {solute.mass_ratio}\n"
    if style == "table":
        pair += f"pair_write 1 1 4000 rsq 0.7 {setup.cutoff} mie.table MIE\n"
        pair += "pair_style table linear 4000\npair_coeff 1 1 mie.table MIE\n"
    return (
        f"units lj\nread_data start.data\nmass 1 1\n{pair}neighbor {skin} bin\n"
        f"neigh_modify every 1 delay 0 check yes\ntimestep {setup.dt}\nfix step all nve\n"
    )


_FLUX = """compute ke all ke/atom
compute pe all pe/atom
compute virial all stress/atom NULL virial
compute heat all heat/flux ke pe virial
"""


def lammps_seconds(system: md.System, steps: int, sample_every: int | None, style: str, skin: float) -> float:
    """CPU seconds for these steps, less the start-up."""
    seconds = []
    for count in (0, steps):
        with tempfile.TemporaryDirectory() as name:
            script = _lammps_start(system, style, skin, Path(name))
            if sample_every:
                values = " ".join(
                    f"c_{source}[{k}]"
                    for source, ks in (("heat", "123"), ("thermo_press", "456"))
                    for k in ks
                )
                script += f"{_FLUX}fix flux all ave/time {sample_every} 1 {sample_every} {values}\n"
            Path(name, "in").write_text(f"{script}run {count}\n")
            seconds.append(_cpu_seconds(["lmp", "-in", "in", "-log", "none"], Path(name)))
    return seconds[1] - seconds[0]


def lammps_state(system: md.System, steps: int) -> dict[str, Array]:
    """After these steps: velocities, forces, total energy per particle, pressure tensor and heat flux."""
    with tempfile.TemporaryDirectory() as name:
        sums = " ".join(["$(etotal)", *(f"$(p{k})" for k in ("xx", "yy", "zz", "xy", "xz", "yz"))])
        sums += "".join(f" $(c_heat[{k}]/vol)" for k in "123")
        Path(name, "in").write_text(
            f"{_lammps_start(system, 'mie/cut', 0.3, Path(name))}pair_modify shift yes\n{_FLUX}"
            f"thermo_style custom step etotal pxy c_heat[1]\nrun {steps}\nprint '{sums}' file sums\n"
            "write_dump all custom atoms vx vy vz fx fy fz modify sort id format float %.17g\n"
        )
        _cpu_seconds(["lmp", "-in", "in", "-log", "none"], Path(name))
        atoms, totals = np.loadtxt(Path(name, "atoms"), skiprows=9), np.loadtxt(Path(name, "sums"))
    return {
        "velocities": atoms[:, :3],
        "forces": atoms[:, 3:],
        "total_energy": totals[:1],
        "pressure_tensor": totals[1:7],
        "heat_flux": totals[7:],
    }


def lammps_diffusion(system: md.System, lag: float, duration: float) -> list[md.Measured]:
    """Each species' D in the box from displacements over `lag` to twice that."""
    setup, every = system.setup, round(lag / system.setup.dt)
    with tempfile.TemporaryDirectory() as name:
        script = _lammps_start(system, "lj/cut/opt", 0.4, Path(name)).replace(
            "all nve", f"all nvt temp {system.T} {system.T} 1"
        )
        dump = f"dump places all custom {every} places xu yu zu\ndump_modify places sort id header no\n"
        Path(name, "in").write_text(f"{script}{dump}run {round(duration / setup.dt)}\n")
        _cpu_seconds(["lmp", "-in", "in", "-log", "none"], Path(name))
        frames = np.loadtxt(Path(name, "places")).reshape(-1, setup.n_particles, 3)
    slopes = ((frames[2:] - frames[:-2]) ** 2 - (frames[1:-1] - frames[:-2]) ** 2) / (2 * every * setup.dt)
    found = []
    for species in (0, 1):
        batches = [part.mean() for part in np.array_split(slopes[:, setup.species == species], 20)]
        found.append(md.Measured(float(np.mean(batches)), float(np.std(batches, ddof=1) / np.sqrt(20))))
    return found


def gromacs_seconds(system: md.System, steps: int, sample_every: int | None, list_every: int) -> float:
    """CPU seconds for these steps of 12-6, less the start-up. It samples the stress; it has no heat flux."""
    # GROMACS has no reduced units: here sigma is 1 nm, epsilon 1 kJ/mol and the mass 1 u.
    setup, c = system.setup, prefactor(12)
    rows = np.column_stack([system.positions % setup.box, system.velocities])
    with tempfile.TemporaryDirectory() as name:
        with Path(name, "conf.gro").open("w") as file:
            file.write(f"start\n{setup.n_particles}\n")
            np.savetxt(file, rows, "    1LJ       A    1" + "%8.3f" * 3 + "%8.4f" * 3)
            file.write(" ".join(map(str, setup.box)) + "\n")
        Path(name, "topol.top").write_text(
            f"[defaults]\n1 1\n[atomtypes]\nA 1 0 A {c} {c}\n[moleculetype]\nLJ 0\n[atoms]\n1 A 1 LJ A 1 0\n"
            f"[system]\nLJ\n[molecules]\nLJ {setup.n_particles}\n"
        )
        Path(name, "grompp.mdp").write_text(
            f"dt={setup.dt}\nrvdw={setup.cutoff}\nrcoulomb={setup.cutoff}\nnstlist={list_every}\n"
            f"nstcalcenergy={sample_every or 1000}\nnstenergy=0\nnstlog=0\nnstcomm=1000\ncontinuation=yes\n"
            "verlet-buffer-tolerance=0.01\nverlet-buffer-pressure-tolerance=-1\n"
        )
        _cpu_seconds(["gmx", "grompp", "-maxwarn", "5"], Path(name))
        run = ["gmx", "mdrun", "-nt", "1", "-pin", "off", "-noconfout", "-nsteps"]
        return _cpu_seconds([*run, str(steps)], Path(name)) - _cpu_seconds([*run, "0"], Path(name))
