"""Line plots in one style, in which each model keeps its colour and its marker."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from contractive.report import show
from contractive.report.names import display_name

sns.set_theme("paper", "ticks", font_scale=1.05, rc={"text.parse_math": False})

# Okabe and Ito's colours and two of Paul Tol's, which colour-blind readers can tell apart.
_STYLES = {
    "cae1": ("#56b4e9", "v", "▼"),
    "cae2": ("#0072b2", "o", "●"),
    "cae2p": ("#cc79a7", "P", "✚"),
    "cae2_isotropic": ("#009e73", "X", "✖"),
    "cae2_calibrated": ("#000000", "*", "★"),
    "rbm": ("#e69f00", "^", "▲"),
    "dbn2": ("#d55e00", "s", "■"),
    # These appear in other figures than most of the above, so they can reuse the colours.
    "plain": ("#009e73", "X", "✖"),
    "sparse": ("#cc79a7", "P", "✚"),
    "caeh1": ("#0072b2", "o", "●"),
    "caeh2": ("#000000", "*", "★"),
    "dae_gaussian": ("#d55e00", "s", "■"),
    "dae_masking": ("#882255", "<", "◀"),
    "dae_salt": ("#999933", ">", "▶"),
    "dae_chain": ("#cc79a7", "P", "✚"),
    "dae_walkback": ("#009e73", "X", "✖"),
    "cae": ("#0072b2", "o", "●"),
    "mtc": ("#d55e00", "s", "■"),
    "mtc_steps": ("#000000", "*", "★"),
    "mtc_unlabelled": ("#cc79a7", "P", "✚"),
    "cae_isotropic": ("#009e73", "X", "✖"),
    "jacobian": ("#0072b2", "o", "●"),
    "isotropic": ("#009e73", "X", "✖"),
    "calibrated": ("#000000", "*", "★"),
    "denoising": ("#cc79a7", "P", "✚"),
    "langevin": ("#e69f00", "^", "▲"),
    "metropolis": ("#d55e00", "s", "■"),
    "dae_faint": ("#56b4e9", "v", "▼"),
}
_OTHER = ("#777777", "D", "◆")
_MOST_MARKERS = 15
_SIZE = (3.3, 2.7)  # inches


def lines(rows: pd.DataFrame, x: str, y: str, by: str, **labels: Any) -> Axes:
    """`y` against `x`, a line for each name in column `by`; rows that share an `x` are averaged.

    The `labels` go to `Axes.set`.
    """
    axes = Figure(_SIZE, layout="constrained").subplots()
    for name, own in rows.groupby(by, sort=False):
        colour, marker, _ = _STYLES.get(str(name), _OTHER)
        every = 1 if own[x].nunique() <= _MOST_MARKERS else own[x].nunique() // 6
        style = {"color": colour, "marker": marker, "markevery": every, "markeredgewidth": 0}
        sns.lineplot(own, x=x, y=y, errorbar=None, ax=axes, **style)
    axes.set(**labels)
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() != "linear":
            axis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and high < 50 * low:  # or it might have one label
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    sns.despine(ax=axes)
    return axes


def ring(axes: Axes, rows: pd.DataFrame, x: str, y: str, by: str) -> None:
    colours = [_STYLES.get(name, _OTHER)[0] for name in rows[by]]
    axes.scatter(rows[x], rows[y], 130, "none", edgecolors=colours, linewidths=1.5, zorder=3)


def cloud(real: np.ndarray, drawn: np.ndarray, name: str) -> Axes:
    """Two sets of points (n, 2), thinned so that neither hides the other."""
    axes = Figure(_SIZE, layout="constrained").subplots()
    for points, colour in [(real, "#bbbbbb"), (drawn, _STYLES.get(name, _OTHER)[0])]:
        x, y = points[:: 1 + len(points) // 1000].T
        sns.scatterplot(x=x, y=y, color=colour, s=6, linewidth=0, alpha=0.6, ax=axes)
    axes.set(title=display_name(name), xlabel="Component 1", ylabel="Component 2")
    sns.despine(ax=axes)
    return axes


def plane(points: np.ndarray, title: str) -> Axes:
    """Points (n, 2) in grey, on equal axes, for more to be drawn over."""
    axes = Figure(_SIZE, layout="constrained").subplots()
    axes.scatter(points[:, 0], points[:, 1], s=2, color="#bbbbbb", linewidths=0)
    axes.set(title=title, xlabel="x₁", ylabel="x₂", aspect="equal")
    sns.despine(ax=axes)
    return axes


def panel(axes: Axes) -> str:
    figure, buffer = axes.get_figure(root=True), BytesIO()
    assert figure
    figure.savefig(buffer, format="png", dpi=180)
    description = f"{axes.get_title()}: {axes.get_ylabel()} against {axes.get_xlabel()}"
    return f'<div class="plot">{show.image(buffer.getvalue(), description)}</div>'


def key(names: Iterable[str]) -> str:
    styles = {display_name(name): _STYLES.get(name, _OTHER) for name in names}
    return show.key({name: (symbol, colour) for name, (colour, _, symbol) in styles.items()})
