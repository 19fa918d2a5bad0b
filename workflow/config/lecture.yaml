# What `extended` adds: the lecture's chapters, and two that go beyond it. `lecture: null` leaves
# them out. Each value was chosen on validation data, by a manual search.

lecture:
  dataset: mnist # the chapters are added when this is the data set of `extended`
  models: # beside those of the data set's definition
    plain: { kind: cae, units: 1000, contraction: 0, updates: 4000, learning_rate: 4.0e-3 }
    sparse: { like: plain, sparsity: { weight: 1.0, target: 0.05 } }
    caeh1: # CAE+H
      kind: cae
      units: 1000
      contraction: 0.6
      curvature: { weight: 1.0, noise: 0.3 } # γ, and the standard deviation of its ε
      updates: 8000
      learning_rate: 8.0e-3
    caeh2:
      like: caeh1
      below: caeh1
      contraction: 0.2
      curvature: { weight: 3.0, noise: 0.2 }
      updates: 4000
      learning_rate: 4.0e-3
    caeh_wide: # for a few labels
      like: caeh1
      units: 2000
      learning_rate: 2.0e-2
    dae_gaussian:
      kind: dae
      units: 1000
      corruption: { kind: gaussian, level: 0.5 } # σ; for the other kinds, a share of the inputs
      updates: 4000
      learning_rate: 4.0e-3
    dae_faint: { like: dae_gaussian, corruption: { kind: gaussian, level: 0.1 } }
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
    # These two train for as long as CAE-2's two layers do together.
    vae: { kind: vae, units: [512, 512], latents: 10, updates: 14000, learning_rate: 4.0e-3 }
    diffusion:
      kind: diffusion
      units: [512, 512]
      noises: [0.25, 8.0] # the least σ and the greatest
      levels: 31
      updates: 15000
      learning_rate: 3.0e-3
    rbm_light: { kind: rbm, units: 1024, weight_decay: 2.0e-5, updates: 6000, learning_rate: 2.0e-3 }
  samplers: [vae, diffusion, rbm_light] # models that are sampled and scored as the paper's are
  likelihood: { models: [rbm, rbm_light], runs: 100, steps: 5000 } # by annealed importance sampling

  features:
    models: [plain, sparse, dae_gaussian, dae_masking, dae_salt, cae1, caeh1, caeh2, rbm]
    repeated: [plain, cae1, caeh1] # on later seeds, since the verdicts rest on these
    points: 50 # test examples
    tangents: 15
    neighbours: 50 # of local PCA
    variance: 0.95 # the share that PCA keeps
    strength: 0.05 # of the affine deformations that tangents should follow
    probe: { units: [], updates: 2000, batch_size: 256, learning_rate: 2.0e-2 }

  tangents: { model: caeh2, count: 15, iterations: 2 } # with a few labels, of each classifier's own model
  tasks: # within one, every classifier must get the same number of trials
    all:
      labels: null # every training example's
      refit: true # the winning trial trains again, on the validation examples too
      validation_labels: 10000
      updates: 3000
      batch_size: 256
      classifiers:
        knn: { kind: knn, trials: [1, 3] } # neighbours
        svm: { kind: svm, trials: [3, 10] } # C
        cae: &all { kind: network, model: caeh2, smoothing: 0.1, learning_rates: [2.0e-3, 5.0e-3] }
        mlp: { <<: *all, pretrained: false, learning_rates: [3.0e-3, 1.0e-2] }
        dbn2: { <<: *all, model: dbn2 }
        rbm: { <<: *all, model: rbm, learning_rates: [5.0e-3, 1.5e-2] }
        dae: { <<: *all, model: dae_masking, learning_rates: [5.0e-3, 1.5e-2] }
        mtc: { <<: *all, learning_rates: [4.0e-3], tangent_weights: [1, 3] } # the lecture's penalty
        mtc_steps: { <<: *all, learning_rates: [4.0e-3], step_lengths: [2, 4] }
        cae_isotropic: { <<: *all, learning_rates: [4.0e-3], step_lengths: [6, 10], isotropic: true }
    few:
      labels: [100, 600, 1000, 3000]
      draws: 1 # of labels, for each seed
      validation_labels: 1000
      updates: 500
      batch_size: 100
      classifiers:
        cae: &few
          kind: network
          model: caeh_wide
          smoothing: 0.1
          output_rate: 1.0e-2
          learning_rates: [1.0e-4, 3.0e-4]
        mlp: { <<: *few, pretrained: false, output_rate: 1.0e-3, learning_rates: [1.0e-2, 4.0e-2] }
        mtc: { <<: *few, learning_rates: [3.0e-4], tangent_weights: [1, 3] }
        mtc_unlabelled: { <<: *few, learning_rates: [3.0e-4], tangent_weights: [1, 3], unlabelled: true }
        mtc_steps: { <<: *few, learning_rates: [3.0e-4], step_lengths: [1.5, 3] }
        cae_isotropic: { <<: *few, learning_rates: [3.0e-4], step_lengths: [4, 8], isotropic: true }

  denoising:
    models: [dae_faint, dae_gaussian, dae_masking, dae_salt] # pictured, and checked against the penalty
    samplers: [dae_chain, dae_walkback]
    noises: [0.003, 0.01, 0.03, 0.1, 0.3, 1.0] # σ of that check
    points: 24 # its test examples
    draws: 200 # and its draws of noise at each

  spiral:
    rows: 100000
    noises: [0.002, 0.005, 0.01, 0.02] # σ, a denoiser for each; the spiral's own is 0.01
    network: { units: [128, 128], updates: 5000, batch_size: 512, learning_rate: 1.0e-2 }
    langevin:
      chains: 20
      steps: 5000
      step: 1.5 # in standard deviations of the noisy density
      quadrature: 10 # points at which the score is integrated along a step

  plane: # stationary distributions, from each chain's kernel on a grid over the unit square
    densities: [spiral, ring, clusters] # each has a width of 0.02
    side: 48 # cells
    examples: 50000
    cae: { units: 256, contraction: 0, centre: 0.5, updates: 3000, learning_rate: 0.2 }
    contractions: [3.0e-4, 1.0e-3, 3.0e-3] # the λ whose chain comes nearest to the data is kept
    calibration: { updates: 1000, learning_rate: 0.03 }
    step_lengths: [0.01, 0.02, 0.04] # how far a step's noise moves each coordinate
    denoiser: { units: [64, 64], updates: 3000, batch_size: 256, learning_rate: 1.0e-2 }
    noises: [0.02, 0.03, 0.05] # σ, a denoiser for each; Langevin takes its score from the first
    shorter_trainings: [100, 500] # updates, to test whether a better denoiser gives a better chain
    langevin_steps: [0.015, 0.025, 0.04]

  elsewhere: # the same sections, for other data sets
    cifar10:
      models:
        cae1: { kind: cae, units: 500, contraction: 3.0, centre: 0.25, updates: 2000, learning_rate: 1.5e-3 }
      features: { models: [cae1], points: 100, tangents: 15, neighbours: 50 }
    reuters:
      models:
        cae1: { kind: cae, units: 500, contraction: 1.0, centre: 0.25, updates: 1000, learning_rate: 4.0e-3 }
      features: { models: [cae1], points: 200, tangents: 5, neighbours: 50 }
    silhouettes:
      seeds: 1 # since no verdict rests on it
      models:
        rbm_heavy: { kind: rbm, units: 500, weight_decay: 2.0e-3, updates: 4000, learning_rate: 3.0e-3 }
        rbm_light: { kind: rbm, units: 500, weight_decay: 2.0e-4, updates: 4000, learning_rate: 3.0e-3 }
      samplers: [rbm, rbm_heavy, rbm_light]
      likelihood: { models: [rbm, rbm_heavy, rbm_light], runs: 100, steps: 5000 }
    covertype:
      seeds: 1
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
          validation_labels: 40000
          updates: 16000
          batch_size: 512
          classifiers:
            mlp: { kind: network, model: caeh3, pretrained: false, learning_rates: [2.0e-2, 4.0e-2] }
            cae: { kind: network, model: caeh3, learning_rates: [2.0e-2, 4.0e-2] }
            mtc: { kind: network, model: caeh3, learning_rates: [2.5e-2], tangent_weights: [1.0e-5, 1.0e-4] }
