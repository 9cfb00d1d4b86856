"""The instruments that the mapper allots and the generator plays."""

# General MIDI programs, counted from 0. Neighbours contrast, since visitors get them in this order.
PROGRAMS = {
    "marimba": 12,
    "flute": 73,
    "harp": 46,
    "electric piano": 4,
    "clarinet": 71,
    "music box": 10,
    "pizzicato": 45,
    "organ": 16,
    "vibraphone": 11,
    "guitar": 24,
    "kalimba": 108,
    "strings": 48,
}
INSTRUMENTS = tuple(PROGRAMS)
