# Copy this folder, edit the copy, and pass it as --workflow-profile. Resources given on the command
# line would replace a whole block below, and so erase its other limits.
# With `device: cuda`, each rule that can use a GPU asks Slurm for one.
executor: slurm
jobs: 50
cores: 200 # over all jobs, which then get four threads each
scheduler: greedy
quiet: [host]
ignore-incomplete: true # outputs are checked by their content
latency-wait: 60 # seconds for a shared file system to show an output

# Megabytes and minutes: at least 1.5 times the peak memory and 4 times the time of each rule's largest
# job, as measured with one thread. A test holds them to the costs in results/published/.
default-resources:
  # slurm_account: my-project
  # slurm_partition: my-partition
  mem_mb: 2700
  runtime: 10
set-resources:
  classify: { runtime: 30 }
  fine_tune: { mem_mb: 3800, runtime: 90 }
  fit_baseline: { mem_mb: 3700 }
  prepare: { mem_mb: 4500 }
  store_tangents: { mem_mb: 3200, runtime: 45 }
  train: { mem_mb: 3000, runtime: 45 }
