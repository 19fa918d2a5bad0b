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
  elsewhere: # grids for these data sets, in place of those above
    silhouettes:
      cae1:
        cae1.contraction: [1.0, 3.0, 10.0]
        cae1.updates: [500, 1500]
      cae2:
        cae1.contraction: [0.1, 0.3]
        cae2.contraction: [0.5, 1.5, 4.5]
      rbm:
        rbm.weight_decay: [5.0e-4, 2.0e-3, 8.0e-3]
        rbm.units: [100, 500]
        rbm.persistent: [true]
        rbm.learning_rate: [3.0e-3]
      dbn2:
        rbm.units: [200, 400]
        dbn2.weight_decay: [8.0e-3, 1.6e-2, 3.2e-2]
    fer2013:
      cae1:
        cae1.contraction: [0.3, 0.55, 1.0, 1.8]
      cae2:
        cae2.contraction: [0.02, 0.05, 0.1, 0.2]
      rbm:
        rbm.visible_noise: [0.15, 0.25]
        rbm.persistent: [false, true]
      dbn2:
        dbn2.weight_decay: [1.0e-3, 2.0e-3, 4.0e-3, 8.0e-3]
