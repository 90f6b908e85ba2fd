#!/bin/bash
#SBATCH --ntasks=8 --gpus-per-task=1 --cpus-per-task=2 --time=04:00:00
# Usage: sbatch slurm.sh NAME.toml [options of fluxforms campaign]
set -eu

# A new key for each job, which only you can read, in a folder that all nodes see.
key=$(mktemp "$PWD/.dask-key.XXXXXX")
trap 'kill $(jobs -p) 2>/dev/null || true; rm -f "$key"' EXIT
openssl req -x509 -newkey rsa:3072 -nodes -days 60 -subj /CN=fluxforms -keyout - -out - >"$key" 2>/dev/null

address=tls://$(hostname):${PORT:-8786}
secure=(--tls-ca-file "$key" --tls-cert "$key" --tls-key "$key" --no-dashboard --dashboard-address 127.0.0.1:0)
dask scheduler --host "$address" "${secure[@]}" &
srun dask worker "$address" --nworkers 1 --nthreads 1 "${secure[@]}" &
fluxforms campaign "$@" --scheduler "$address" --tls "$key"
