# Small sizes, for a study that ends in minutes. Its numbers say nothing about the paper's.
study: demo
datasets: [digits]
seeds: 1

models:
  cae1: { units: 128, updates: 1000, learning_rate: 5.0e-3 }
  cae2: { units: 128, updates: 1000, learning_rate: 5.0e-3 }
  rbm: { units: 64, updates: 1000, learning_rate: 2.0e-2 }
  dbn2: { units: 128, updates: 1000, learning_rate: 1.0e-2 }
  cae2_calibrated: { updates: 500 }
contraction_search: { updates: 500, samples: 1000 }
sampling: { samples: 2000, burn_in: 200, many_chains: 20 }
judge: { units: [64, 32], updates: 500, learning_rate: 1.0e-2 }
sensitivity:
  probe: { updates: 200 }
classification: { updates: 100, batch_size: 64, learning_rates: [3.0e-3, 1.0e-2], dropouts: [0.1] }

lecture:
  dataset: digits
  models:
    plain: &small { units: 128, updates: 1000 }
    caeh1: { <<: *small, contraction: 0.2, centre: 0.25 }
    caeh2: { updates: 1000, contraction: 0.1 }
    dae_gaussian: *small
    dae_chain: *small
    caeh_wide: { <<: *small, centre: 0.25, contraction: 0.1 }
    rbm_light: *small
    vae: { units: [128], latents: 6, updates: 2000 }
    diffusion: { units: [128, 128], updates: 2000 }
  likelihood: { steps: 1000 }
  elsewhere: { covertype: null, cifar10: null, reuters: null, silhouettes: null }
  plane: { densities: [ring], side: 32, contractions: [1.0e-3], denoiser: { updates: 1000 } }
  features: { tangents: 8, probe: { updates: 200 } }
  tangents: { count: 8 }
  tasks:
    all: { updates: 500, batch_size: 64 }
    few: { labels: [30, 100], updates: 300, batch_size: 30 }
  spiral: { noises: [0.005, 0.02], network: { updates: 2000 }, langevin: { steps: 500 } }
