"""Draws what the tracker sees. Knows nothing of files or sockets."""

from collections.abc import Callable, Mapping

import cv2
import numpy as np
from cv2.typing import MatLike

from tracker.core import Sight
from tracker.frames import Frame
from wiring.messages import Visitor

Pixel = Callable[[float, float, float], tuple[float, float] | None]
Colour = tuple[int, int, int]
Spot = tuple[int, int]

FARTHEST_M = 9.0
THUMBNAIL = (320, 240)
# With the rest of a snapshot, it must fit one datagram.
LARGEST_JPEG = 30_000
WHITE, GREY, GRID, BACKGROUND = (255, 255, 255), (170, 170, 170), (55, 55, 55), (28, 28, 28)
AREAS = {"tracked": (60, 52, 44), "gestures": (84, 72, 52), "furniture": (105, 105, 105)}
# Okabe and Ito's colours, which colour-blind people can tell apart; blue, green, red.
COLOURS = ((0, 159, 230), (233, 180, 86), (115, 200, 0), (66, 228, 240), (167, 121, 230))


def write(
    image: MatLike, text: str, at: Spot, colour: Colour = WHITE, centred: bool = False
) -> None:
    """Text on a black label, moved if need be to stay in the picture."""
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.5
    (width, height), _ = cv2.getTextSize(text, *font, 1)
    x = max(min(at[0] - centred * width // 2, image.shape[1] - width - 2), 2)
    y = max(min(at[1], image.shape[0] - 5), height + 2)
    cv2.rectangle(image, (x - 2, y - height - 2), (x + width + 2, y + 4), (0, 0, 0), cv2.FILLED)
    cv2.putText(image, text, (x, y), *font, colour, 1, cv2.LINE_AA)


def _colour(visitor: Visitor) -> Colour:
    return COLOURS[visitor.id % len(COLOURS)]


def depth_picture(
    frame: Frame, sight: Sight, pixel: Pixel, size: Spot, captions: Mapping[int, str]
) -> MatLike:
    """Near is light, far is dark, and no reading is black. Each visitor has a post and an id."""
    lens = frame.lens
    scale = min(size[0] / lens.width, size[1] / lens.height)
    shift = (np.array(size) - scale * np.array((lens.width, lens.height))) / 2
    fit = np.column_stack([scale * np.eye(2), shift])
    depth = cv2.warpAffine(frame.depth, fit, size, flags=cv2.INTER_NEAREST)
    far = cv2.convertScaleAbs(depth, alpha=255 * lens.unit_m / FARTHEST_M)
    shades = np.array([0, *np.linspace(255, 35, 255)], np.uint8)
    image = cv2.cvtColor(cv2.LUT(far, shades), cv2.COLOR_GRAY2BGR)
    for visitor in sight.visitors:
        ends = [pixel(visitor.x, visitor.y, z) for z in (0.0, visitor.height)]
        if None in ends:
            continue
        foot, head = (np.array(ends) * scale + shift).clip(-9999, 9999).astype(int).tolist()
        cv2.line(image, foot, head, _colour(visitor), 2, cv2.LINE_AA)
        cv2.circle(image, foot, 4, _colour(visitor), cv2.FILLED, cv2.LINE_AA)
        words = [str(visitor.id), "crouching" * visitor.crouching, captions.get(visitor.id)]
        write(image, " ".join(filter(None, words)), (head[0], head[1] - 8), _colour(visitor), True)
    return image


def plan_picture(sight: Sight, side: int) -> MatLike:
    """The floor from above, with the camera looking up the page and lines a metre apart."""
    image = np.full((side, side, 3), BACKGROUND, np.uint8)
    outlines = [(area.kind, np.reshape(area.outline, (-1, 2))) for area in sight.areas]
    corners = np.vstack([[(-1, 0), (1, 1)], *(outline for _, outline in outlines)])
    low, high = np.floor(corners.min(axis=0)) - 0.5, np.ceil(corners.max(axis=0)) + 0.5
    scale = side / max(high - low) * np.array((1, -1))

    def spots(places: object) -> list[Spot]:
        pixels = (np.asarray(places) - (low + high) / 2) * scale + side / 2
        return [(x, y) for x, y in pixels.astype(int).tolist()]

    for kind, colour in AREAS.items():
        for outline in (outline for named, outline in outlines if named == kind):
            cv2.fillPoly(image, [np.array(spots(outline), np.int32)], colour, cv2.LINE_AA)
    for x, y in spots([(metres, metres) for metres in range(-20, 21)]):
        cv2.line(image, (x, 0), (x, side), GRID)
        cv2.line(image, (0, y), (side, y), GRID)
    camera = spots([(0, 0), (-0.15, 0.25), (0.15, 0.25)])
    cv2.fillPoly(image, [np.array(camera, np.int32)], GREY, cv2.LINE_AA)
    for visitor in sight.visitors:
        [(x, y)] = spots([(visitor.x, visitor.y)])
        cv2.circle(image, (x, y), 9, _colour(visitor), 2 if visitor.crouching else -1, cv2.LINE_AA)
        write(image, str(visitor.id), (x + 13, y + 5), _colour(visitor))
    return image


def thumbnail(frame: Frame, sight: Sight, pixel: Pixel) -> bytes:
    image = depth_picture(frame, sight, pixel, THUMBNAIL, {})
    jpegs = (cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, q))[1] for q in (70, 30, 5))
    return next((jpeg.tobytes() for jpeg in jpegs if jpeg.size <= LARGEST_JPEG), b"")
