"""Mining against the prefixspan package, and finding a planted progression, on Billboard."""

import random
import time
from dataclasses import replace

from prefixspan import PrefixSpan

from benchmarks.table import heading, row, verdict
from repertoire.chords import Chord, Passage, Songbook
from repertoire.chords.prefixspan import BREAK, Database
from repertoire.reading import read_charts
from repertoire.reading.keys import chord_key
from tests.needs import SHARED

SUPPORT, LENGTH, TRIALS = 40, 6, 20
MAJOR, MINOR = frozenset({0, 4, 7}), frozenset({0, 3, 7})
# Only everyday chords, so that no rare one gives the plant away.
DIATONIC = [(0, MAJOR), (2, MINOR), (4, MINOR), (5, MAJOR), (7, MAJOR), (9, MINOR)]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def race(book):
    sequences = [[code for code in song if code != BREAK] for song in book.sequences]
    peer = PrefixSpan(sequences)
    peer.maxlen = LENGTH
    theirs, their_time = timed(lambda: peer.frequent(SUPPORT))
    ours, our_time = timed(lambda: Database(sequences, gaps=True).mine(SUPPORT, LENGTH))
    same = sorted((p.support, list(p.items)) for p in ours) == sorted(theirs)
    return len(ours), same, our_time, their_time


def plant_is_found(book, rng):
    """Puts five chords once into each song of one artist. They must head that artist's list."""
    artist = rng.choice([name for name, songs in book.artists.items() if songs >= 4])
    plant = rng.sample(DIATONIC, 5)

    def planted(chart):
        (tonic, chords), *rest = chart.passages
        at = rng.randrange(len(chords) + 1)
        new = tuple(Chord((tonic + root) % 12, tones) for root, tones in plant)
        return replace(chart, passages=(Passage(tonic, chords[:at] + new + chords[at:]), *rest))

    changed = Songbook(planted(c) if c.artist == artist else c for c in book.charts)
    best = changed.signatures(max_length=8)[artist][0].progression
    return [degree.root for degree in best.degrees] == [root for root, _ in plant]


def report(measure, figure, target="", met=None):
    row(measure, figure, target, verdict(met))


def main():
    (charts, _), reading = timed(lambda: read_charts(SHARED / "music/billboard/salami_chords"))
    book = Songbook(charts)
    heading("Measure", "Result", "Target", "")
    report(f"Reading {len(charts)} files ({len(book.charts)} songs)", f"{reading:.2f} s")
    for detail in "triads", "full":
        found, same, ours, theirs = race(Songbook(charts, detail))
        report(
            f"Patterns and supports, {detail}",
            f"{found:,}, {'the same' if same else 'different'}",
            "the same",
            same,
        )
        report(
            f"Mining time, {detail}",
            f"{ours:.2f} s against {theirs:.1f} s: {theirs / ours:.0f} times faster",
            "3 times",
            theirs >= 3 * ours,
        )
    rng = random.Random(0)
    hits = sum(plant_is_found(book, rng) for _ in range(TRIALS))
    report("Planted progression first for its artist", f"{hits} of {TRIALS}", "all", hits == TRIALS)
    whole = [chart.passages[0] for chart in book.charts if len(chart.passages) == 1]
    right = sum(chord_key(chords)[0] == tonic for tonic, chords in whole)
    report("Tonic found from the chords alone", f"{right / len(whole):.0%} of {len(whole)}")


if __name__ == "__main__":
    main()
