"""What models, samplers and data sets are called in prose, in the order that tables list them."""

NAMES = {
    "pixels": "Pixels",
    "linear": "Linear",
    "mlp": "MLP",
    "cae1": "CAE-1",
    "cae2": "CAE-2",
    "cae2p": "CAE-2p",
    "cae2_isotropic": "CAE-2, isotropic",
    "rbm": "RBM",
    "dbn2": "DBN-2",
    "cae2_calibrated": "CAE-2, calibrated*",
    "training": "Training rows",
    "held_out": "Held-out rows",
    "kmeans": "k-means centres",
    "gaussian": "Gaussian",
    "mnist": "MNIST",
    "fer2013": "FER2013",
    "tfd": "TFD",
}


def display_name(name: str) -> str:
    return NAMES.get(name, name)
