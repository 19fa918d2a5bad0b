"""Measure the quality and the mixing of each set of a sampler's samples."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from contractive.evaluation.mixing import autocorrelation_times, classes_visited
from contractive.evaluation.quality import frechet_distance, precision_and_recall, training_distance
from contractive.evaluation.strays import Reference
from contractive.jobs.job import Job
from contractive.models.classifier import Classifier
from contractive.stages.helpers.loading import Examples, load_chains
from contractive.stages.helpers.tables import write_rows


def sample_quality(
    job: Job,
    *,
    quality: Path,
    mixing: Path,
    data: Path,
    judge: Path,
    samples: Path,
    others: Path | None = None,
    window: int,
) -> None:
    examples, parameters = Examples(data, job.device), load_file(judge, job.device)
    train, centre = examples["train"], parameters.pop("centre")
    features = Classifier(parameters, centre, torch.relu).features
    reference, real = (
        Reference(train, examples.classes("train"), examples["valid"]),
        features(examples["test"]),
    )

    qualities, visits = [], []
    for protocol, sets in load_chains(samples, others, job.device).items():
        judged = torch.stack([features(drawn.float()) for drawn in sets])
        times = autocorrelation_times(judged).tolist()
        for number, drawn in enumerate(map(torch.Tensor.float, sets)):
            stray, classes = reference.inspect(drawn)
            precision, recall = precision_and_recall(real, judged[number])
            qualities.append(
                {
                    "protocol": protocol,
                    "chain": number,
                    **reference.summarise(stray, classes),
                    "frechet": frechet_distance(real, judged[number]),
                    "precision": precision,
                    "recall": recall,
                    "training_distance": training_distance(drawn, train) if number == 0 else None,
                    "autocorrelation_time": times[number] if protocol == "one chain" else None,
                }
            )
            if protocol == "one chain":
                visits += [
                    {"chain": number, "length": n, "classes": classes_visited(classes, stray, n)}
                    for n in _lengths(len(drawn), window)
                ]
    write_rows(quality, qualities)
    write_rows(mixing, visits)


def _lengths(longest: int, window: int) -> list[int]:
    ladder = {digit * 10**power for digit in (1, 3) for power in range(len(str(longest)))}
    return sorted(length for length in ladder | {window, longest} if length <= longest)
