# The search that `snakemake --cores all tune` runs around the values of config.yaml.

tune:
  dataset: null # the first of `datasets`
  grids: # for each sampler, every combination of these settings of `models`
    cae2:
      cae1.contraction: [1.0, 1.5]
      cae2.contraction: [1.0, 2.0, 3.0, 4.0]
    dbn2:
      rbm.weight_decay: [5.0e-4, 1.0e-3]
      dbn2.weight_decay: [4.0e-3, 8.0e-3, 1.2e-2, 1.6e-2]
