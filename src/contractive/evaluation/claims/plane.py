"""What the chains sample on densities in the plane, each at its own best step size."""

import math
from itertools import pairwise

from contractive.evaluation.claims.evidence import Evidence, NotRunError, finding
from contractive.evaluation.claims.verdicts import Finding

_SMALL = 0.5  # of the mean error near the data


def _is_slight(evidence: Evidence, chain: str, measure: str, quantity: str) -> Finding:
    values = evidence.rows("stationary", chain=chain, best=True).set_index("seed")[measure]
    slack, found = evidence.rules.approximately, {"value": evidence.mean(values, "seeds")}
    return finding(f"{quantity}, claimed to be under {slack:g}", found, -math.inf, slack)


def walks_on_manifold(evidence: Evidence) -> Finding:
    return _is_slight(evidence, "jacobian", "off_manifold", "Mass off the manifold")


def samples_the_data(evidence: Evidence) -> Finding:
    return _is_slight(evidence, "jacobian", "total_variation", "Total variation from the data")


def keeps_the_density(evidence: Evidence) -> Finding:
    return _is_slight(evidence, "metropolis", "along", "Total variation along the manifold")


def is_consistent(evidence: Evidence) -> Finding:
    distances = evidence.rows("consistency").pivot_table("total_variation", "seed", "updates")
    falls = {
        f"from {fewer:,.0f} to {more:,.0f} updates": evidence.mean(
            distances[fewer] - distances[more], "seeds"
        )
        for fewer, more in pairwise(distances.columns)
    }
    if not falls:
        raise NotRunError("The study has only one length of training.")
    return finding("Fall in total variation", falls)


def small_at_extrema(evidence: Evidence) -> Finding:
    errors = {
        f"at {kind}": evidence.mean(
            evidence.rows("extrema", kind=kind).set_index("seed")["error"], "seeds"
        )
        for kind in ("maxima", "minima")
    }
    quantity = f"Error over its mean near the data, claimed to be under {_SMALL:g}"
    return finding(quantity, errors, -math.inf, _SMALL)
