"""When a measure catches bad samples: it finds them worse than real examples by over its margin."""

from collections.abc import Mapping


def margins(width: int) -> dict[str, float]:
    """For examples of `width` inputs. A negative one is for a measure on which lower is worse."""
    return {
        "parzen": -0.025 * width,  # 20 nats on MNIST
        "frechet": 0.05,
        "frechet_texture": 0.05,
        "frechet_class": 0.05,
        "strays": 0.1,
        "imbalance": 0.1,
        "precision": -0.1,
        "recall": -0.1,
        "memorisation": -0.5,
    }


def caught_by(scores: Mapping[str, float], real: Mapping[str, float], width: int) -> list[str]:
    return [name for name, own in margins(width).items() if (scores[name] - real[name]) / own > 1]
