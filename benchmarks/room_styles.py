"""Styles in the room: python -m benchmarks.room_styles

All but the timing is counted from the notes that the ensemble plays. The timing is that of the
real process, by benchmarks.timing, and wants a quiet machine.
"""

import argparse
import gc
import math
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks import timing
from generator.ensemble import Ensemble
from generator.shell import AHEAD_S, TURN_S
from generator.styled.manner import Manner, Rehearsed
from repertoire.reading import read_tunes
from repertoire.style import Style
from repertoire.style.learning import learn
from tests.generator.styled.listening import grid, halves, measures, only, pitches, saving, stay
from tests.needs import SHARED
from wiring.messages import Voice
from wiring.settings import Settings

COLLECTIONS = {
    "O'Neill's": "oneills1850",
    "Ryan's": "ryans_mammoth",
    "Chorales": "chorale_melodies",
}
# The centre, and around it.
MIDDLE = [(1 / 3, 1 / 3), (0.25, 0.5), (0.5, 0.25), (0.25, 0.25), (0.4, 0.4)]
SWITCHED = {"melody alone": only("melody"), "all switches on": ()}
SEEDS = range(1, 17)
# Counting after three notes of eight takes thousands of notes, or noise looks predictable.
BEATS = 2500


def row(what, figure, target="", met=None):
    verdict = "" if met is None else "met" if met else "not met"
    print(f"| {what} | {figure} | {target} | {verdict} |", flush=True)


def position(name, rehearsed):
    points = grid(6)
    for label, switches in SWITCHED.items():
        lines = [
            pitches(stay(rehearsed, *point, BEATS, switches, seed))
            for seed, point in enumerate(points, 1)
        ]
        ranks = [
            spearmanr(asked, played).statistic
            for order in (1, 3)
            for asked, played in zip(
                np.transpose(points),
                np.transpose([measures(line, order) for line in lines]),
                strict=True,
            )
        ]
        figure = "{:.2f}, {:.2f} by pairs; {:.2f}, {:.2f} given three notes".format(*ranks)
        what = f"{name}, {label}: rank correlation of entropy rate, redundancy"
        row(what, figure, 0.9, min(ranks) >= 0.9)


def likeness(name, rehearsed, judge):
    for label, switches in SWITCHED.items():
        costs = np.array(
            [[saving(rehearsed, judge, at, seed, switches) for seed in SEEDS] for at in MIDDLE]
        ).mean(axis=1)
        (styled, plain), least = costs.mean(axis=0), np.diff(costs).min()
        figure = f"{styled:.2f} against {plain:.2f}: {plain - styled:.2f} less (least: {least:.2f})"
        row(f"{name}, {label}: bits a note", figure, "1 less", plain - styled >= 1)


def harmony(name, rehearsed):
    def share(switches):
        fits = []
        for seed, point in enumerate(MIDDLE * 4):
            asked = Settings(music={"seed": seed})
            manner = Manner(rehearsed, asked.music, asked.style, rehearsed.metre.bar)
            fits += [
                note.pitch % 12 in manner.chord(note.start).pitch_classes
                for note in stay(rehearsed, *point, 300, switches, seed)
                if note.start % rehearsed.metre.strong == 0
            ]
        return np.mean(fits)

    row(
        f"{name}: chord notes on strong beats",
        f"{share(()):.0%}; {share({'harmony': False}):.0%} off",
    )


def work(rehearsed, moving, seconds=60):
    """The share of a core that twelve voices take, and the longest turn in milliseconds."""
    ensemble, turns = Ensemble(Settings(music={"tempo": timing.TEMPO})), []
    ensemble.restyle(rehearsed, 0)
    for now in np.arange(0, seconds, TURN_S).tolist():
        sway = [0.33 + 0.15 * moving * math.sin(now + id) for id in range(13)]
        voices = [
            Voice(id=id, entropy=sway[id], redundancy=sway[id + 1], faster=ratio, seed=id + 1)
            for id, ratio in enumerate(timing.RATIOS)
        ]
        began = time.thread_time()
        ensemble.hear(voices, now)
        ensemble.advance(now + AHEAD_S)
        turns.append(time.thread_time() - began)
    return f"{sum(turns) / seconds:.1%}, {1000 * max(turns):.0f} ms", max(turns)


def punctuality(path, seconds):
    for load, cores in (("idle", 0), ("all cores busy", os.cpu_count())):
        with timing.busy(cores):
            theirs = timing.jitter(timing.peer_apart(seconds))
            errors, granted, _ = timing.ours(seconds, True, path)
        ours, target = timing.jitter(errors), 0.1 if granted and cores else 1
        figure = (
            f"{ours:.2f} ms, {ours / theirs:.3f} of isobar's; drift {timing.drift(errors):+.2f} ms"
        )
        row(f"Twelve voices, {load}: jitter p99", figure, target, ours <= target * theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=12, help="of each timed run; 0 for none")
    seconds = parser.parse_args().seconds
    print("| What | Measured | Target | |\n" + "|---" * 4 + "|")
    styles = {"folk": Style.load("folk")} | {
        name: learn(name, read_tunes(SHARED / "music" / folder).tunes).style
        for name, folder in COLLECTIONS.items()
    }
    for name, style in styles.items():
        position(name, Rehearsed(style))
        likeness(name, *halves(style))
        harmony(name, Rehearsed(style))
    largest = styles["O'Neill's"]
    gc.freeze()  # the generator's process holds none of what was learned here
    for label, moving in (("staying", False), ("walking", True)):
        (styled, longest), (plain, _) = work(Rehearsed(largest), moving), work(None, moving)
        what, spare = f"Twelve voices {label}: share of a core, longest turn", AHEAD_S - TURN_S
        row(what, f"{styled} (plain: {plain})", f"{1000 * spare:.0f} ms", longest < spare)
    if seconds:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "largest.style")).write_bytes(bytes(largest))
            punctuality(path, seconds)


if __name__ == "__main__":
    main()
