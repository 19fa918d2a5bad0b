"""The families of generative models, behind one interface."""
