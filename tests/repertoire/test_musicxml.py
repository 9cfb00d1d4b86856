from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repertoire.reading import musicxml, read_charts

SIGNS = {
    "[": '<barline><repeat direction="forward"/></barline>',
    "]": '<barline><repeat direction="backward"/></barline>',
    "3": '<barline><repeat direction="backward" times="3"/></barline>',
    **{
        n: f'<barline><ending type="start" number="{n}"/><ending type="stop"/></barline>'
        for n in "12"
    },
    "S": '<sound segno="s"/>',
    "J": '<sound dalsegno="s"/>',
    "D": '<direction><sound dacapo="yes"/></direction>',
    "F": '<sound fine="yes"/>',
    "T": '<sound tocoda="c"/>',
    "C": '<sound coda="c"/>',
    "-": "",
}


def score(bars, head=""):
    measures = "".join(f"<measure>{bar}</measure>" for bar in bars)
    return f"<score-partwise>{head}<part>{measures}</part></score-partwise>"


def order(signs):
    bars = ["".join(map(SIGNS.get, bar)) for bar in signs.split()]
    return musicxml.playing_order(fromstring(score(bars)))


@pytest.mark.parametrize(
    ("signs", "bars"),
    [
        ("- ] - ]", "01012323"),
        ("- [3 -", "01112"),
        ("[ 1] 2 - 1] 2", "01023435"),
        ("- 1 2", "012"),
        ("- 1] 2F ]D", "01023302"),
        ("- S T J C", "0123124"),
    ],
)
def test_bars_come_in_playing_order(signs, bars):
    assert order(signs) == list(map(int, bars))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text([*SIGNS, " "], max_size=30))
def test_any_signs_come_to_an_end(signs):
    assert set(order(signs)) <= set(range(len(signs.split())))


def test_a_lead_sheet_is_a_chart(tmp_path):
    def chord(step, kind, more=""):
        root = f"<root><root-step>{step}</root-step></root>"
        return f'<harmony>{root}<kind text="?">{kind}</kind>{more}</harmony>'

    head = "<work><work-title/></work><movement-title>Air</movement-title>"
    head += '<identification><creator type="composer">Ann </creator></identification>'
    key = "<attributes><key><fifths>1</fifths><mode>major</mode></key></attributes>"
    over = "<bass><bass-step>F</bass-step><bass-alter>1</bass-alter></bass>"
    bars = [
        key + chord("E", "minor"),
        chord("B", "dominant", over) + SIGNS["]"],
        chord("E", "minor"),
    ]
    (tmp_path / "a.musicxml").write_text(score(bars, head))
    (chart,), _ = read_charts(tmp_path)
    assert (chart.title, chart.artist, chart.mode) == ("Air", "Ann", "minor")
    assert " ".join(map(str, *chart.degrees("full"))) == "Im V7/II Im V7/II Im"
