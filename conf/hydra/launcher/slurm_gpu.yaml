# Slurm, with a GPU, cores and memory for each job. Plain submitit_slurm asks for none of them
defaults: [submitit_slurm, _self_]
gres: gpu:1
cpus_per_task: 8
mem_gb: 32
timeout_min: 240
