"""Contractive auto-encoders as generative models, after Rifai et al. (2012)."""
