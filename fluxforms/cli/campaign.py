"""`fluxforms campaign`: run the simulations of a TOML file and collect them into a CSV table."""

import argparse
import math
import signal
import sys
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from simulate import campaign as campaigns
from simulate.campaign.runner import GPU_BATCH


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the campaign, NAME.toml; results go to NAME.csv beside it")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--dry-run", action="store_true", help="check the file and estimate the cost")
    action.add_argument("--status", action="store_true", help="show what is finished, flagged and left")
    action.add_argument("--collect", action="store_true", help="only bring the table up to date")
    action.add_argument(
        "--prune", action="store_true", help="set aside the table's rows that the file no longer describes"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers", type=int, metavar="N", help="local processes (default: one for each core)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
    parser.add_argument(
        "--tls", type=Path, metavar="PEM", help="the key and certificate of a tls:// scheduler"
    )
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument(
        "--batch", type=int, default=GPU_BATCH, metavar="N", help="cases on a GPU at once (%(default)s)"
    )
    parser.add_argument("--region", nargs="+", action="extend", metavar="NAME", help="only these regions")
    parser.add_argument(
        "--max-minutes", type=float, default=math.inf, metavar="M", help="start no case after this time"
    )
    parser.add_argument("--retry-failed", action="store_true", help="run the failed cases again")


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _print_status(campaign: campaigns.Campaign, regions: list[str] | None) -> bool:
    """Print the table of regions and the reasons for rows that are not ok. Return whether any failed."""
    shown = [entry for entry in campaigns.status(campaign) if not regions or entry.region in regions]
    width = max(len("region"), *(len(entry.region) for entry in shown))
    print(f"{'region':<{width}}       ok  flagged   failed     left  core time spent  core time left")
    groups = [(entry.region, [entry]) for entry in shown] + ([("total", shown)] if len(shown) > 1 else [])
    for name, group in groups:
        counts = "".join(
            f"{sum(getattr(entry, column) for entry in group):9}"
            for column in ("ok", "flagged", "failed", "left")
        )
        spent = _duration(sum(entry.seconds_spent for entry in group))
        print(f"{name:<{width}}{counts}{spent:>17}{_duration(sum(e.seconds_left for e in group)):>16}")
    records = campaigns.Store(campaign).records()
    reasons = Counter(records[case.key]["status"] for case in campaign.select(regions) if case.key in records)
    del reasons["ok"]
    for reason, count in reasons.most_common(10):
        print(f"{count} × {reason}")
    if stale := len(records.keys() - {case.key for case in campaign.cases}):
        print(f"{stale} rows come from an earlier file or solver version; --prune sets them aside")
    return any(entry.failed for entry in shown)


def _run_with_progress(campaign: campaigns.Campaign, args: argparse.Namespace) -> int:
    # The bar counts estimated cost rather than cases, so that its time left allows for unequal cases.
    layout = "{percentage:3.0f}%|{bar}| {desc} [{elapsed}, {remaining} left]"
    interval = 1 if sys.stderr.isatty() else 60  # A log file keeps every update.
    with tqdm(total=1.0, bar_format=layout, smoothing=0, mininterval=interval, miniters=0, delay=1) as bar:

        def show(done: int, total: int, share: float) -> None:
            bar.set_description_str(f"{done}/{total} cases", refresh=False)
            bar.update(min(share, 1 - 1e-9) - bar.n)

        return campaigns.run(
            campaign,
            workers=args.workers,
            scheduler=args.scheduler,
            tls=args.tls,
            device=args.device,
            batch=args.batch,
            regions=args.region,
            max_seconds=60 * args.max_minutes,
            retry_failed=args.retry_failed,
            progress=show,
        )


def run(args: argparse.Namespace) -> int:
    """Exit status 1 means that the run completed but some cases failed."""
    campaign = campaigns.load(args.file)
    cases = campaign.select(args.region)
    store = campaigns.Store(campaign)
    if args.collect or args.prune:
        print(f"{store.table} has {store.collect(prune=args.prune)} rows")
        return 0
    if args.dry_run or args.status:
        tests = sum(case.split == "test" for case in cases)
        solver = f"solver {campaign.solver_name}, version {campaign.solver.version}"
        print(f"{args.file}: {len(cases)} cases, {tests} of them test rows; {solver}")
        _print_status(campaign, args.region)
        return 0
    # Batch systems end a job with SIGTERM: leave as after Ctrl-C, with the table up to date.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        finished = _run_with_progress(campaign, args)
    finally:
        signal.signal(signal.SIGTERM, previous)
    print(f"ran {finished} cases; the results are in {store.table}")
    return int(_print_status(campaign, args.region))
