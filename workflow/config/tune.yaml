# The search that `snakemake --cores all tune` runs around the values of config.yaml.

tune:
  dataset: null # the first of `datasets`
  grids: # for each sampler, every combination of these settings of `models`
    cae1:
      cae1.contraction: [0.5, 1.0, 1.5, 2.0]
    cae2:
      cae2.contraction: [0.5, 1.0, 2.0, 4.0]
    rbm:
      rbm.weight_decay: [2.5e-4, 5.0e-4, 1.0e-3, 2.0e-3]
    dbn2:
      dbn2.weight_decay: [4.0e-3, 8.0e-3, 1.6e-2, 3.2e-2]
