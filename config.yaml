# The paper's study. docs/configuration.md has the rules, and workflow/config/ has the lecture and `tune`.
# Tuned values were chosen on validation data: [tune] by `snakemake tune`, [manual] by a manual search.

study: paper # results go to results/<study>/
datasets: [mnist, silhouettes, fer2013] # from `definitions`; add tfd if you hold it
seeds: 3 # training seeds, counted from `seed`; 1 gives a quick run, with provisional verdicts
device: auto # auto, cpu or cuda

# ---- The protocol, with values [manual] for data that has none of its own. A definition below
# ---- may amend any of it, and then wins: to change one of MNIST's models, look there.

seed: 0 # of training, sampling and deformations

models: # each is one layer, trained on the model `below` it or else on the data
  cae1:
    kind: cae
    units: 1000
    contraction: 3.0 # λ, against a loss that is summed over inputs
    centre: 0.5 # trains on centred inputs, and on codes less this; null does not centre
    updates: 3000 # steps of Adam
    batch_size: 128
    learning_rate: 2.0e-3 # its peak, between a short warm-up and a linear decay
  cae2:
    kind: cae
    below: cae1
    units: 1000
    contraction: 1.0
    centre: 0.5
    updates: 3000
    learning_rate: 1.0e-3
  cae2p:
    like: cae2 # so that they differ by the invariance term alone
    invariance:
      weight: 1.0 # λp
      step_length: 0.2 # how far its noise moves each unit below; a `step_size` gives σ itself
  rbm:
    kind: rbm
    units: 100 # with many more, the DBN's chain seldom leaves its first mode
    gibbs_steps: 1 # the k of CD-k
    persistent: false # true is PCD, whose chains carry on between updates
    weight_decay: 1.0e-5
    updates: 3000
    batch_size: 128
    learning_rate: 1.0e-2
  dbn2:
    kind: rbm
    below: rbm
    units: 200
    gibbs_steps: 10 # with fewer, its chain can favour a few classes
    weight_decay: 1.0e-2 # without much of it, the chain hardly mixes
    updates: 3000
    learning_rate: 3.0e-3
  cae2_calibrated: # beyond the paper: CAE-2, refitted so that its chain has the data's moments
    kind: calibration
    below: cae2
    step_length: 0.2 # how far its chains move each top unit in a step, while it is refitted
    least_step: 0.2 # its chain lengthens any shorter step to this
    updates: 1000
    batch_size: 128 # the number of chains
    learning_rate: 0.03

contraction_search: # short pilot runs choose the first layer's λ; the others keep their ratio to it
  model: cae2
  shares: [0.003, 0.01, 0.03, 0.1, 0.3] # the values of λ to try, over the data's total variance
  updates: 2000 # for each layer of a pilot
  samples: 2000
  burn_in: 200
  max_strays: 0.15
  coarse: 8
  fine: 3
  baseline: dbn2 # as many pilots choose this stack's weight decay,
  weight_decays: [1.0e-6, 5.0e-5] # between these values for its first layer

samplers: # `jacobian` is Algorithm 1, and `isotropic` its ablation
  cae1: { model: cae1, chain: jacobian }
  cae2: { model: cae2, chain: jacobian }
  cae2_isotropic: { model: cae2, chain: isotropic }
  rbm: { model: rbm, chain: gibbs }
  dbn2: { model: dbn2, chain: gibbs }

sampling:
  samples: 10000 # consecutive states of one chain
  burn_in: 1000 # steps discarded, after a start from uniform noise
  chains: 3 # the first seed has this many, for comparison; Table 1 scores the first
  many_chains: 50 # short chains that pool to as many samples, for comparison

step_search:
  max_strays: 0.15 # the lowest mean distance wins among step sizes with at most this share of strays
  coarse: 8 # step sizes tried on short chains, over a 128-fold range
  fine: 5 # step sizes tried between the best one's neighbours
  chains: 24 # at each step size; they pool twice as many states as `sampling.samples`

convergence:
  chains: 200 # from noise; twice as many start from data
  steps: 400 # the second half of these is the long run

judge: # the ReLU classifier on whose features samples are compared with real examples
  channels: [16, 32, 64] # for images: 3 x 3 convolutions of stride 2, then the last of `units`
  units: [256, 64] # for tables: its hidden layers
  dropout: 0.2
  updates: 1500
  learning_rate: 2.0e-3

sensitivity: # Table 2; null leaves it out
  models: [cae1, cae2, dbn2, cae2p]
  reference: cae2p # differences are paired with this model
  strength: 0.1 # each affine parameter is uniform within this of the identity
  other_strengths: [0.025, 0.05, 0.2, 0.4] # for the plot
  top_share: 0.2 # of the units, by variance
  probe: { units: [], updates: 2000, batch_size: 256, learning_rate: 2.0e-2 } # a linear classifier

classification: # Table 3; null leaves it out
  models: [cae1, cae2, cae2p] # fine-tuned beside an MLP of the last one's shape, and a linear model
  labels: null # how many test examples the five folds share; null is all of them
  updates: 400 # at most: each trial ends at its best epoch on the fold's validation examples
  patience: 150 # a trial stops once that epoch lies this many updates back
  batch_size: 128
  output_rate: 1.0e-2 # of the output layer
  learning_rates: [3.0e-3, 1.0e-2] # of the encoder; every network tries each of these
  dropouts: [0.5] # [manual] with each of these
  svm_costs: [1, 5] # the SVM's trials; [] leaves it out

# ---- Data sets ----

definitions:
  mnist:
    title: MNIST
    data: { reader: mnist }
    models: # contraction and weight_decay [tune]; the rest [manual]
      cae1: { contraction: 1.0, centre: null, updates: 10000, learning_rate: 8.0e-3 }
      cae2: { contraction: 2.0, centre: null, updates: 8000, learning_rate: 8.0e-3 }
      cae2p: { invariance: { weight: 7.0, step_length: 0.16 } }
      rbm: { units: 1024, persistent: true, weight_decay: 5.0e-4, updates: 6000, learning_rate: 2.0e-3 }
      dbn2: { units: 1024, persistent: false, weight_decay: 1.6e-2, updates: 1500, learning_rate: 4.0e-3 }
      cae2_calibrated: { step_length: 0.25, least_step: 0.25, updates: 2000, learning_rate: 0.04 }
    samplers: # beyond the paper, with a stricter limit on strays
      cae2_calibrated: { model: cae2_calibrated, chain: jacobian, max_strays: 0.06 }
    contraction_search: null
    classification: { labels: 4000 }

  silhouettes:
    title: Caltech 101 Silhouettes
    data: { reader: silhouettes }
    models: # contraction, the RBM's units and weight_decay [tune]; the rest [manual]
      cae1: { contraction: 0.3, centre: 0.25, updates: 1500, learning_rate: 4.0e-3 }
      cae2: { contraction: 1.5, centre: 0.25, updates: 700, learning_rate: 1.0e-3 } # longer, its chain sticks
      rbm: { units: 400, updates: 4000, learning_rate: 2.0e-2 }
      dbn2: { gibbs_steps: 3, weight_decay: 1.6e-2, updates: 5000 }
      cae2_calibrated: { step_length: 0.45, least_step: 0.4 }
    samplers: &calibrated
      cae2_calibrated: { model: cae2_calibrated, chain: jacobian } # beyond the paper
    contraction_search: null
    sensitivity: null
    classification: null

  fer2013:
    title: FER2013
    data:
      reader: fer2013
      path: null # fer2013.tar.gz or fer2013.csv; null looks in CONTRACTIVE_DATA, then downloads
      alignment: { crop: 0.85, drop: 0.25 } # the side that is kept, and the worst-aligned share
      votes: 6 # of FER+'s ten, that a label needs; null takes FER2013's own labels
      preprocessing: standardise # [manual] none (pixels / 255), centre or standardise each image
      split: { held_out: 2700, seed: 0 } # unlabelled images kept for every unsupervised choice
    models: &face_models # the second layers' contraction and weight_decay [tune]; the rest [manual]
      cae1: { units: 500, contraction: 0.3, centre: 0.25, updates: 3000, learning_rate: 1.5e-3 }
      cae2: { units: 500, contraction: 0.02, centre: 0.25, updates: 2000, learning_rate: 2.0e-3 }
      cae2p: { invariance: { weight: 15.0, step_length: 0.1 } }
      cae2_calibrated: { step_length: 0.25, least_step: 0.25 }
      rbm: { units: 512, visible_noise: 0.15, weight_decay: 5.0e-4, updates: 4000, learning_rate: 1.5e-3 }
      dbn2: { units: 512, gibbs_steps: 1, weight_decay: 1.0e-3, updates: 4000, learning_rate: 2.0e-3 }
    samplers: *calibrated
    contraction_search: null

  tfd:
    title: Toronto Face Database
    data:
      reader: tfd
      path: null # TFD_48x48.mat; null looks in CONTRACTIVE_DATA/tfd, then in data/tfd
      preprocessing: none # the only scale on which the published Parzen scores compare
      split: { held_out: 2000, seed: 0 }
    models: *face_models
    contraction_search: null
    sensitivity: null

  covertype:
    title: Covertype
    data:
      reader: covertype
      split: { held_out: 40000 } # examples that validate, and as many that test

  cifar10:
    title: CIFAR-10
    data: { reader: cifar10 }

  reuters:
    title: Reuters-21578
    data: { reader: reuters, split: { held_out: 500 } }

  digits:
    title: scikit-learn's digits
    data:
      reader: digits
      split: { held_out: 350 } # examples that validate, and as many that test
    models: # [manual], at the demo's sizes
      cae1: { contraction: 0.2, centre: 0.25 }
      cae2: { contraction: 0.2, centre: 0.25 }
    samplers: *calibrated
    contraction_search: null

# ---- Verdicts, and the other targets ----

verdicts:
  confidence: 0.95 # a difference counts when its paired interval excludes zero
  near: 20 # nats
  quickly: 100 # steps
  window: 100 # steps over which mixing counts the classes visited
  approximately: 0.1 # the relative error that the lecture's approximations may have

extended:
  dataset: null # the first of `datasets`
  invariance_weights: [0, 3, 7, 14] # λp
