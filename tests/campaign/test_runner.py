import dataclasses
import errno
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from fluxforms.cli.main import main
from simulate import campaign
from simulate.campaign import runner, store, table


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def launch(bench, workers):
    return subprocess.Popen([sys.executable, bench.toy.__file__, bench.file, str(workers)])


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_table_holds_every_case_and_a_second_run_does_nothing(bench):
    plan = bench.design(6)
    shares = []
    assert campaign.run(plan, workers=2, progress=lambda done, total, share: shares.append(share)) == 6
    assert shares == sorted(shares) and shares[-1] == 1
    rows = bench.rows()
    assert list(rows.columns[:5]) == ["format", "case", "region", "split", "status"]
    assert list(rows["square"]) == pytest.approx(rows["x"] ** 2)
    assert list(rows["seed"]) == [case.seed for case in plan.cases]
    assert set(zip(rows["format"], rows["status"], rows["device"], strict=True)) == {(1, "ok", "cpu")}
    before = bench.table.read_bytes()
    assert campaign.run(plan) == 0
    assert bench.table.read_bytes() == before
    assert set(bench.starts().values()) == {1}


def test_a_fresh_clone_resumes_from_the_table_alone(bench):
    campaign.run(bench.design(3), workers=1)
    before = bench.table.read_text()
    shutil.rmtree(bench.cases)
    assert campaign.run(bench.design(5), workers=1) == 2
    assert bench.table.read_text().startswith(before)


def test_old_rows_stay_until_pruned_and_can_return(bench):
    campaign.run(bench.design(3), workers=1)
    shutil.rmtree(bench.cases)
    newer = bench.design(3, solvers={"toy": dataclasses.replace(bench.toy.TOY, version="2")})
    assert campaign.run(newer, workers=1) == 3
    assert list(bench.rows()["solver_version"]) == [1, 1, 1, 2, 2, 2]
    assert campaign.Store(newer).collect(prune=True) == 3
    assert campaign.run(bench.design(3)) == 0
    assert len(bench.rows()) == 6


def test_failures_and_lost_workers_stop_nothing_else(bench):
    plan = bench.modes("raise-once", "die-once", "die", "freeze", "fine")
    campaign.run(plan, workers=2)
    assert list(bench.rows()["status"]) == [
        "failed: ZeroDivisionError: no luck, really",
        "ok",
        "failed: its worker died 3 times",
        "frozen",
        "ok",
    ]
    assert [bench.starts()[case.seed] for case in plan.cases] == [1, 2, 3, 1, 1]
    [report] = campaign.status(plan)
    assert (report.ok, report.flagged, report.failed, report.left) == (2, 1, 2, 0)
    assert campaign.run(plan) == 0
    assert campaign.run(bench.modes("raise-once", "die-once"), retry_failed=True) == 1
    assert bench.rows().set_index("x")["status"][0] == "ok"


def test_a_kill_at_any_moment_loses_and_repeats_no_finished_case(bench):
    plan = bench.design(150)
    finished = {}
    for more in (1, 7, 20):
        process = launch(bench, workers=2)
        target = bench.starts().total() + more
        wait_until(lambda target=target: bench.starts().total() >= target)
        process.kill()
        process.wait()
        wait_until(lambda: all(map(is_gone, bench.pids())))
        records = campaign.Store(plan).records()
        assert finished.keys() <= {int(record["seed"]) for record in records.values()}
        finished = {int(r["seed"]): bench.starts()[int(r["seed"])] for r in records.values()} | finished
    assert campaign.run(plan, workers=1) == 150 - len(finished)
    assert len(finished) > 20
    assert all(bench.starts()[seed] == starts for seed, starts in finished.items())
    assert bench.starts().total() <= 150 + 3 * 2  # Only cases that were on a worker ran again.
    assert len(bench.rows()) == 150


def test_an_interrupt_stops_the_workers_and_leaves_the_table_current(bench):
    bench.write("[regions.a]\ncases = [{ x = 1 }, { x = 2, pause = 1000 }]")
    process = launch(bench, workers=1)
    wait_until(lambda: bench.starts().total() == 2)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) != 0
    wait_until(lambda: all(map(is_gone, bench.pids())))
    assert list(bench.rows()["x"]) == [1]


def test_a_full_disk_loses_no_finished_case(bench, monkeypatch):
    """The disk fills during the third case: files can be rewritten in place, but none can grow."""
    resource = pytest.importorskip("resource")
    campaign.run(bench.design(2), workers=1)
    before = bench.table.read_bytes()
    plan = bench.design(8)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    finish = runner._Run.finish_cases

    def fill_disk(self, timeout):
        # Room for one case's file, but neither for a reservation nor for the table.
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), limits[1]))
        finish(self, timeout)

    with monkeypatch.context() as patch:
        patch.setattr(runner._Run, "finish_cases", fill_disk)
        try:
            with pytest.raises(OSError) as caught:
                campaign.run(plan, workers=1)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.errno == errno.EFBIG
    assert bench.table.read_bytes() == before
    assert bench.starts().total() == 3
    assert campaign.run(plan, workers=1) == 5
    assert set(bench.starts().values()) == {1}
    assert len(bench.rows()) == 8


def test_a_result_is_written_into_the_space_reserved_for_it(bench):
    plan = bench.design(1)
    results, key = campaign.Store(plan), plan.cases[0].key
    assert results.claim(key)
    reserved = (bench.cases / f"{key}.draft").stat()
    results.save(store.make_record(plan, plan.cases[0], {}))
    results.release(key)
    saved = (bench.cases / f"{key}.json").stat()
    assert saved.st_ino == reserved.st_ino and saved.st_size < reserved.st_size


def test_two_runs_share_one_campaign(bench):
    bench.design(60, pause=0.03)
    processes = [launch(bench, workers=1) for _ in range(2)]
    assert [process.wait(120) for process in processes] == [0, 0]
    assert list(bench.starts().values()) == [1] * 60
    assert bench.rows()["case"].nunique() == len(bench.rows()) == 60


def test_a_case_that_another_run_holds_is_left_to_it(bench):
    plan = bench.design(3)
    other = campaign.Store(plan)
    assert other.claim(plan.cases[1].key)
    assert campaign.run(plan, workers=1) == 2
    other.release_all()
    assert campaign.run(plan, workers=1) == 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace(",", ";"), "lacks a campaign table's header"),
        (lambda text: text[:-30], "line 3 has not as many cells"),
        (lambda text: text.replace("\n1,", "\n2,"), "line 2 has format '2'"),
        (lambda text: text + text.splitlines()[1].replace("train", "test"), "second, different row"),
    ],
)
def test_a_damaged_table_is_never_overwritten(bench, damage, message):
    plan = bench.design(2)
    rows = [store.make_record(plan, case, {"square": 0.5}) for case in plan.cases]
    text = damage(table.as_csv(rows).decode())
    bench.table.write_text(text)
    with pytest.raises(ValueError, match=message):
        campaign.run(bench.design(3))
    assert bench.table.read_text() == text
    assert not bench.starts()


def test_the_time_limit_lets_running_cases_finish(bench, monkeypatch):
    clock = time.monotonic
    monkeypatch.setattr(runner.time, "monotonic", lambda: clock() + 1000 * bench.diary.exists())
    assert campaign.run(bench.design(5), workers=1, max_seconds=500) == 1


def test_a_gpu_gets_batches_and_one_bad_case_spoils_none(bench, monkeypatch):
    monkeypatch.setattr(runner, "_gpu_problem", lambda: None)
    campaign.run(bench.modes("fine", "fine", "fine", "raise", "fine", solver="batched"), batch=3)
    rows = bench.rows()
    assert list(rows["batch"].fillna(0)) == [3, 3, 3, 0, 1]
    assert list(rows["status"] == "ok") == [True, True, True, False, True]
    assert set(rows["device"]) == {"cuda"}


def test_a_missing_gpu_is_an_error_before_anything_runs(bench, monkeypatch):
    monkeypatch.setattr(runner, "_gpu_problem", lambda: "it fell out")
    for solver, message in (("batched", "it fell out"), ("toy", "CPU only")):
        with pytest.raises(RuntimeError, match=message):
            campaign.run(bench.design(2, solver=solver), device="cuda")
    assert not bench.table.exists()


def test_dask_gives_the_same_table_and_survives_a_lost_worker(bench):
    distributed = pytest.importorskip("distributed")
    cases = [f"{{ x = {x}, pause = 0.1 }}" for x in range(6)] + ["{ x = 6, mode = 'die-once' }"]
    plan = bench.write(f"[regions.a]\ncases = [{', '.join(cases)}, {{ x = 7, mode = 'raise' }}]")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert campaign.run(plan, scheduler=cluster.scheduler_address) == 8
    assert len(bench.pids() - {os.getpid()}) >= 2
    rows = bench.rows()
    assert list(rows["square"][:7]) == [x * x for x in range(7)]
    assert rows["status"][7].startswith("failed: ZeroDivisionError")
    assert [bench.starts()[case.seed] for case in plan.cases] == [1] * 6 + [2, 1]


def test_the_command(tmp_path, capsys):
    file = tmp_path / "gas.toml"
    regions = "[regions.a]\ncount = 2\n[regions.b]\ncount = 3\n"
    file.write_text(f"format = 1\nsolver = 'collision'\ninputs = {{ T = 1, lambda_r = 12 }}\n{regions}")

    def command(*options):
        code = main(["campaign", str(file), *options])
        printed = capsys.readouterr()
        return code, " ".join((printed.out + printed.err).split())

    assert "5 cases" in command("--dry-run")[1]
    assert list(tmp_path.iterdir()) == [file]
    assert command("--region", "c") == (2, "fluxforms campaign: error: unknown region 'c'; choose from a, b")
    assert command("--workers", "0")[0] == 2
    assert command("--workers", "1", "--region", "b")[0] == 0
    assert "total 3 0 0 2" in command("--status")[1]
