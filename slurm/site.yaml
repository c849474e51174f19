# Your cluster. `sinfo -o '%P %G %l %m'` lists its partitions, GPUs and limits. See docs/cluster.md.
gpu_partition: gpu
gpu_request: gpus # --gpus=1; or gres for --gres=gpu:1; or none
threads: 4 # CPU cores for each GPU
max_hours: 24 # no more than the partitions allow
max_memory_gb: 60

# account: my-project
# cpu_partition: cpu
# gpu_type: a100
# gpu_constraint: a100_80gb
# gpu_qos: normal
