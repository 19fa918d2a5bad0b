"""Auto-encoders, RBMs, stacks and classifiers, with one training loop for them all."""
