# The profile for `snakemake --profile slurm`. Your cluster's names and limits go in site.yaml.
executor: slurm
jobs: 50
cores: 4096 # in all; Snakemake also takes it as the most jobs that may wait on the submit host
local-cores: 2
keep-going: true
latency-wait: 60
# A retry goes on from the last checkpoint, with more time and memory. To stop a run, press Ctrl-C.
retries: 5
slurm-requeue: true
# sacct never answers on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
slurm-logdir: logs/slurm
