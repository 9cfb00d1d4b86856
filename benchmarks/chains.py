"""Solved chains against the paper's nearest random matrix: `python -m benchmarks.chains`.

With `--figure docs/triangle.png` it draws both in entropy, redundancy and PIR instead.
"""

import argparse
import math
import time
from functools import partial

import numpy as np

from benchmarks import table
from generator.chains import LOOPS_BELOW, chain_at, nearest_random
from generator.chains.library import library
from generator.chains.measures import rates, spread
from generator.chains.slopes import long_run

POINTS = 6000
PIRS = (0, 0.5, 1)


def uniform_points(symbols, count, random):
    return random.dirichlet([1, 1, 1], count)[:, :2] * math.log2(symbols)


def worst_distance(chains, points):
    found = np.array([(chain.entropy, chain.redundancy) for chain in chains])
    return np.hypot(*(found - points).T)[points[:, 0] >= LOOPS_BELOW].max()


def pir_share(chains, points):
    return sum(chain.pir for chain in chains) / points.min(1).sum()


def counted_distance(chains, points, random, notes=512):
    """Mean distance of the entropy and redundancy counted from notes, each melody starting on 0."""
    thresholds = np.array([chain.matrix for chain in chains]).cumsum(2)[..., :-1]
    each, symbols = np.arange(len(chains)), thresholds.shape[1]
    pairs, symbol = np.zeros((len(chains), symbols, symbols)), np.zeros_like(each)
    for _ in range(notes - 1):
        following = (thresholds[each, symbol] < random.random((len(each), 1))).sum(1)
        pairs[each, symbol, following] += 1 / (notes - 1)
        symbol = following
    variety = spread(pairs.sum(2))
    entropy = spread(pairs.reshape(len(each), -1)) - variety
    return np.hypot(entropy - points[:, 0], variety - entropy - points[:, 1]).mean()


def smooth_share(find, chains, points, random):
    """The share of steps of 0.05 bit that change the rows by at most 0.1."""
    side, smooth = math.log2(len(chains[0].matrix)), 0
    for chain, point in zip(chains, points, strict=True):
        angles = random.uniform(0, 2 * math.pi, 100)
        ends = point + 0.05 * np.column_stack([np.cos(angles), np.sin(angles)])
        end = ends[(ends.min(1) >= 0) & (ends.sum(1) <= side)][0]
        smooth += chain.stationary @ np.abs(chain.matrix - find(*end).matrix).sum(1) / 2 <= 0.1
    return smooth / len(points)


def survey(find, symbols, count=POINTS):
    random = np.random.default_rng(2012)
    points = uniform_points(symbols, count, random)
    chains, times = [], []
    for point in points:
        start = time.process_time()
        chains.append(find(*point))
        times.append(1000 * (time.process_time() - start))
    return {
        "distance": worst_distance(chains, points),
        "share": pir_share(chains, points),
        "counted": counted_distance(chains, points, random),
        "smooth": smooth_share(find, chains, points, random),
        "first": times[0],
        "median": np.median(times),
        "slowest": max(times[1:]),
    }


def rows(symbols):
    """What is measured, ours, the paper's, the format, and the target as (sign, bound)."""
    ours = {pir: survey(partial(chain_at, pir=pir, symbols=symbols), symbols) for pir in PIRS}
    paper = survey(partial(nearest_random, symbols=symbols), symbols)

    def row(name, key, value, form, target=None):
        return name, value, paper[key], form, target

    def worst(key):
        return max(figures[key] for figures in ours.values())

    yield row("Worst distance, bits", "distance", worst("distance"), ".4f", ("<=", 0.01))
    high = ours[1]["share"]
    yield row("PIR share, `--pir 1`", "share", high, ".1%", (">=", 0.95 if symbols == 8 else 0.9))
    yield row("PIR share, `--pir 0`", "share", ours[0]["share"], ".1%", ("<=", high / 2))
    for pir in PIRS:
        name, target = f"Counted distance, `--pir {pir}`", ("<=", 0.09) if symbols == 8 else None
        yield row(name, "counted", ours[pir]["counted"], ".3f", target)
    for pir in PIRS:
        yield row(
            f"Smooth steps, `--pir {pir}`", "smooth", ours[pir]["smooth"], ".1%", (">=", 0.95)
        )
    yield row("First chain, CPU ms", "first", worst("first"), ".1f")
    yield row("Later chains, median CPU ms", "median", worst("median"), ".2f", ("<=", 1))
    yield row("Later chains, slowest CPU ms", "slowest", worst("slowest"), ".2f")


def report():
    table.heading("Symbols", "Measure", "Solved", "Nearest random", "Ratio", "Target", "")
    for symbols in (6, 8, 12):
        for name, ours, paper, form, target in rows(symbols):
            aim, met = "", None
            if target:
                sign, bound = target
                aim, met = (
                    f"{sign} {bound:{form}}",
                    ours <= bound if sign == "<=" else ours >= bound,
                )
            figures = f"{ours:{form}}", f"{paper:{form}}", f"{ours / paper:.2f}"
            table.row(symbols, name, *figures, aim, table.verdict(met))


def draw(path, symbols=8):
    from matplotlib.figure import Figure

    matrices, side = library(symbols)[0], math.log2(symbols)
    clouds = {"The paper's way: 5,000 random matrices": rates(matrices, long_run(matrices)[0])}
    points = uniform_points(symbols, len(matrices), np.random.default_rng(0))
    for pir in (1, 0):
        chains = [chain_at(*point, pir, symbols) for point in points]
        measures = [(chain.entropy, chain.redundancy, chain.pir) for chain in chains]
        clouds[f"Solved, --pir {pir}"] = np.transpose(measures)
    figure = Figure(figsize=(12, 4))
    figure.subplots_adjust(left=0.06, right=0.99, bottom=0.06, top=0.96, wspace=0.22)
    panels = figure.subplots(1, 3, subplot_kw={"projection": "3d"})
    for axes, (title, (h, r, pir)) in zip(panels, clouds.items(), strict=True):
        axes.plot([0, side, 0, 0], [0, 0, side, 0], 0, color="grey", linewidth=1)
        axes.scatter(h, r, pir, c=pir, s=3, vmin=0, vmax=side / 2, depthshade=False, linewidths=0)
        axes.set(xlabel="entropy rate", ylabel="redundancy", zlabel="PIR", zlim=(0, side / 2))
        axes.set(xticks=range(4), yticks=range(4), zticks=[0, 0.5, 1, 1.5])
        axes.set_title(title, y=0.98)
        axes.view_init(elev=22, azim=-125)
    figure.savefig(path, dpi=80)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--figure", metavar="FILE.png")
    if path := parser.parse_args().figure:
        draw(path)
    else:
        report()
