"""The manual's SLURM job, run on the loopback address with stand-ins for `srun` and `hostname`."""

import ipaddress
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

from simulate import campaign

JOB = Path(__file__).parents[2] / "examples" / "slurm.sh"
CAMPAIGN = "format = 1\nsolver = 'collision'\ninputs = { T = 1, lambda_r = 12 }\nregions.a.count = 3\n"


@pytest.fixture
def job(tmp_path):
    """It gets no worker until the file `go` exists."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not on PATH")
    for name, script in {
        "hostname": "echo 127.0.0.1",
        "srun": 'until [ -e go ]; do sleep 0.1; done; exec "$@"',
    }.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    (tmp_path / "gas.toml").write_text(CAMPAIGN)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])
    process = subprocess.Popen(
        ["bash", JOB, "gas.toml"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "PORT": str(port)},
        start_new_session=True,
    )
    yield process, port
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def listening(process):
    children = psutil.Process(process.pid).children(recursive=True)
    with suppress(psutil.NoSuchProcess):
        return [c.laddr for child in children for c in child.net_connections() if c.status == "LISTEN"]
    return []


def test_only_the_holder_of_the_jobs_key_can_use_its_scheduler(job, tmp_path):
    distributed = pytest.importorskip("distributed")
    process, port = job
    deadline = time.monotonic() + 120
    while port not in [address.port for address in listening(process)]:
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)
    assert all(ipaddress.ip_address(address.ip).is_loopback for address in listening(process))
    (key,) = tmp_path.glob(".dask-key.*")
    assert key.stat().st_mode & 0o077 == 0

    def connect(protocol, **settings):
        security = distributed.Security(**settings)
        address = f"{protocol}://127.0.0.1:{port}"
        distributed.Client(address, security=security, timeout=2, set_as_default=False).close()

    other = tmp_path / "other.pem"
    subprocess.run(
        f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=fluxforms -keyout - -out - >{other}",
        shell=True,
        check=True,
    )
    for protocol, settings in [
        ("tcp", {}),
        ("tls", {"tls_ca_file": str(key), "tls_client_cert": str(other)}),
    ]:
        with pytest.raises(OSError):
            connect(protocol, **settings)
    with pytest.raises(OSError), socket.create_connection(("127.0.0.1", port), timeout=60) as plain:
        without_certificate = ssl.create_default_context(cafile=key)
        without_certificate.check_hostname = False
        if not without_certificate.wrap_socket(plain).recv(1):
            raise ConnectionError("closed")

    (tmp_path / "go").touch()
    assert process.wait(300) == 0
    assert list(pd.read_csv(tmp_path / "gas.csv")["status"]) == ["ok"] * 3
    assert not key.exists()


def test_a_key_is_never_dropped_in_silence(bench):
    with pytest.raises(ValueError, match="starts with tls://"):
        campaign.run(bench.design(1), tls="key.pem")
