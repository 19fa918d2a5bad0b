# The smallest study that still runs every rule.
study: tiny
datasets: [digits]
seeds: 2
device: cpu
models:
  cae1: { units: 24, updates: 60 }
  cae2: { units: 16, updates: 60 }
  rbm: { units: 16, updates: 60 }
  dbn2: { units: 16, updates: 60 }
  cae2_calibrated: { updates: 20 }
contraction_search: { shares: [0.03, 30], updates: 20, samples: 100, burn_in: 10, coarse: 3, fine: 2 }
sampling: { samples: 200, burn_in: 20, chains: 3, many_chains: 4 }
step_search: { coarse: 4, fine: 3, chains: 6 }
judge: { units: [16, 8], updates: 30 }
sensitivity: { other_strengths: [0.2], probe: { updates: 20 } }
classification: { updates: 10, learning_rates: [0.01], dropouts: [0, 0.1] }
convergence: { chains: 20, steps: 40 }
extended: { invariance_weights: [0, 1] }

lecture:
  dataset: digits
  models:
    plain: &small { units: 16, updates: 60 }
    caeh1: { <<: *small, contraction: 0.2, centre: 0.25 }
    caeh2: { updates: 60, contraction: 0.1 }
    dae_gaussian: *small
    dae_chain: *small
    caeh_wide: *small
    rbm_light: *small
    vae: { units: [16], latents: 4, updates: 60 }
    diffusion: { units: [16], levels: 3, updates: 60 }
  likelihood: { runs: 10, steps: 20 }
  elsewhere: { covertype: null, cifar10: null, reuters: null, silhouettes: null }
  plane:
    densities: [ring]
    side: 12
    examples: 500
    cae: { units: 8, updates: 20 }
    contractions: [1.0e-3]
    calibration: { updates: 5 }
    denoiser: { units: [8], updates: 30 }
    shorter_trainings: [5]
  features: { models: [plain, sparse, cae1, caeh1, rbm], points: 5, tangents: 3, probe: { updates: 20 } }
  tangents: { count: 3 }
  tasks:
    all: { updates: 20 }
    few: { labels: [30], updates: 20, batch_size: 30 }
  denoising: { models: [dae_gaussian], points: 3, draws: 10 }
  spiral: { rows: 2000, noises: [0.01, 0.02], network: { units: [8], updates: 20 }, langevin: { chains: 2, steps: 100 } }
