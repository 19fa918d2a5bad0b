"""The meaning of each term that the report uses, which the page shows wherever the term stands."""
# ruff: noqa: E501 (one line for each term)

# By the term as the glossary lists it. A capital first letter and a plural also match.
TERMS = {
    "Algorithm 1": "The paper's sampler. It moves a code along the directions that the encoder responds to, and decodes it.",
    "autocorrelation time": "The number of a chain's steps that are worth one independent sample.",
    "CAE": "A contractive auto-encoder: one that is penalised for the size of its encoder's Jacobian.",
    "CAE-1": "A contractive auto-encoder of one layer.",
    "CAE-2": "A stack of two contractive auto-encoders.",
    "CAE-2p": "CAE-2, with a second layer that is trained to ignore the first layer's directions of variation.",
    "CAE+H": "A contractive auto-encoder that is also penalised for the curvature of its encoder.",
    "calibrated": "Briefly refitted, so that its chain has the data's means and correlations. This goes beyond the paper.",
    "DAE": "A denoising auto-encoder: one that is trained to restore corrupted examples.",
    "DBN": "A deep belief network: a stack of restricted Boltzmann machines.",
    "DBN-2": "A deep belief network of two layers, which is the paper's baseline.",
    "imbalance": "How far the samples' shares of the classes are from the data's: 0 is the same, and 1 is nothing in common.",
    "isotropic": "With noise that is equal in every direction, and so is not shaped by the model.",
    "judge": "A small classifier, on whose hidden features samples are compared with real examples.",
    "mean distance": "The mean of two Fréchet distances between samples and real examples, on the judge's features. Zero is perfect.",
    "memorisation": "The samples' distance to the training set, over that of held-out examples. Copies score 0, and real examples 1.",
    "MLP": "A multi-layer perceptron that starts from random weights.",
    "MTC": "The Manifold Tangent Classifier, which is trained not to change along an auto-encoder's tangents.",
    "Parzen": "The log-likelihood of test examples under a Gaussian window around each sample. Higher is better, but blur raises it.",
    "probe": "A linear classifier on a model's fixed features.",
    "RBM": "A restricted Boltzmann machine: one layer of random binary units, sampled by Gibbs steps.",
    "spectral gap": "One less the second eigenvalue of a chain's kernel. Its inverse is about the steps needed to mix.",
    "stray": "A sample that is less like any training example than 99% of real examples are, or has a contrast that they lack.",
    "SVM": "A support vector machine with a Gaussian kernel.",
    "TFD": "The Toronto Face Database, which the paper used and which is not public.",
    "total variation": "The share of probability that must move to turn one distribution into another.",
    "VAE": "A variational auto-encoder.",
}
