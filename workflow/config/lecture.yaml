# The lecture's chapters, in `extended`; `lecture: null` leaves them out.
# Each value was chosen on validation data, by a manual search.

lecture:
  dataset: mnist # the chapters are added when this is the data set of `extended`
  models: # beside those of the data set's definition
    plain: { kind: cae, units: 1000, contraction: 0, updates: 4000, learning_rate: 4.0e-3 }
    sparse: { like: plain, sparsity: { weight: 1.0, target: 0.05 } }
    caeh1: # CAE+H
      kind: cae
      units: 1000
      contraction: 0.6
      curvature: { weight: 1.0, noise: 0.3 } # γ, and the deviation of its ε
      updates: 16000
      learning_rate: 8.0e-3
    caeh2:
      like: caeh1
      below: caeh1
      contraction: 0.2
      curvature: { weight: 3.0, noise: 0.2 }
      updates: 6000
      learning_rate: 4.0e-3
    dae_gaussian:
      kind: dae
      units: 1000
      corruption: { kind: gaussian, level: 0.5 } # a deviation; for the others, a share of inputs
      updates: 4000
      learning_rate: 4.0e-3
    dae_masking: { like: dae_gaussian, corruption: { kind: masking, level: 0.5 } }
    dae_salt: { like: dae_gaussian, corruption: { kind: salt_and_pepper, level: 0.25 } }
    dae_chain: # the noise is that of its authors' code
      kind: dae
      units: 500 # wider, or at a higher rate, its chains draw more and more ones
      binary: true # trains on inputs rounded to 0 or 1
      corruption: { kind: salt_and_pepper, level: 0.4 }
      updates: 3000
      learning_rate: 3.0e-3
    dae_walkback: { like: dae_chain, walkback: 3 } # states of its chain that it undoes

  features:
    models: [plain, sparse, dae_gaussian, dae_masking, dae_salt, cae1, caeh1, caeh2, rbm]
    points: 50 # test rows
    tangents: 15
    neighbours: 50 # of local PCA
    variance: 0.95 # the share that PCA keeps
    strength: 0.05 # of the affine deformations that tangents should follow
    probe: { units: [], updates: 2000, batch_size: 256, learning_rate: 2.0e-2 }

  tangents: { model: caeh2, count: 15, iterations: 2 } # the MTC's, at every training row
  tasks: # within one, every classifier must get the same number of trials
    all:
      labels: null # every training row's
      draws: 1
      validation_labels: 10000
      updates: 8000
      batch_size: 256
      classifiers:
        knn: { kind: knn, trials: [1, 3] } # neighbours
        svm: { kind: svm, trials: [3, 10] } # C
        mlp: { kind: network, model: caeh2, pretrained: false, learning_rates: [3.0e-3, 1.0e-2] }
        dbn2: { kind: network, model: dbn2, learning_rates: [2.0e-3, 5.0e-3] }
        cae: { kind: network, model: caeh2, learning_rates: [2.0e-3, 5.0e-3] }
        mtc: { kind: network, model: caeh2, learning_rates: [2.0e-3], tangent_weights: [3, 6] }
        cae_smoothed: # beyond the lecture: this share of each label is spread over all classes
          { kind: network, model: caeh2, smoothing: 0.1, learning_rates: [2.0e-3, 5.0e-3] }
        mtc_smoothed:
          { kind: network, model: caeh2, smoothing: 0.1, learning_rates: [2.0e-3], tangent_weights: [1, 3] }
    few:
      labels: [100, 600, 1000, 3000]
      draws: 3
      validation_labels: 1000
      updates: 1000
      batch_size: 100
      classifiers:
        mlp: { kind: network, model: caeh2, pretrained: false, learning_rates: [3.0e-3, 1.0e-2] }
        cae: { kind: network, model: caeh2, learning_rates: [1.0e-3, 3.0e-3] }
        mtc: { kind: network, model: caeh2, learning_rates: [2.0e-3], tangent_weights: [30, 120] }
        mtc_unlabelled: # beyond the lecture: the penalty is also taken at rows without labels
          { kind: network, model: caeh2, unlabelled: true, learning_rates: [2.0e-3], tangent_weights: [1, 5] }

  elsewhere: # the MTC on other data sets
    covertype:
      models:
        caeh1: &forest_layer
          kind: cae
          units: 256
          contraction: 1.0e-3
          curvature: { weight: 1.0e-2, noise: 0.05 }
          centre: 0.5
          updates: 3000
          batch_size: 256
          learning_rate: 1.0e-2
        caeh2: { <<: *forest_layer, below: caeh1 }
        caeh3: { <<: *forest_layer, below: caeh2 }
      tangents: { model: caeh3, count: 3, iterations: 2 }
      tasks:
        all:
          labels: null
          draws: 1
          validation_labels: 40000
          updates: 16000
          batch_size: 512
          classifiers:
            mlp: { kind: network, model: caeh3, pretrained: false, learning_rates: [2.0e-2, 4.0e-2] }
            cae: { kind: network, model: caeh3, learning_rates: [2.0e-2, 4.0e-2] }
            mtc: { kind: network, model: caeh3, learning_rates: [2.5e-2], tangent_weights: [1.0e-5, 1.0e-4] }

  denoising:
    models: [dae_gaussian, dae_masking, dae_salt] # pictured, and checked against the penalty
    samplers: [dae_chain, dae_walkback]
    noises: [0.003, 0.01, 0.03, 0.1, 0.3, 1.0] # σ of that check
    points: 24 # its test rows
    draws: 200 # and its draws of noise at each

  spiral:
    rows: 100000
    noises: [0.002, 0.005, 0.01, 0.02] # σ, a denoiser for each; the spiral's own is 0.01
    network: { units: [128, 128], updates: 5000, batch_size: 512, learning_rate: 1.0e-2 }
    langevin:
      chains: 20
      steps: 5000
      step: 1.5 # in deviations of the noisy density
      quadrature: 10 # points at which the score is integrated along a step
