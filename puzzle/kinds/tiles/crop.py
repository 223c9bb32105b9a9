"""The geometry of cropping a picture. Lengths are fractions of the picture's width or height."""

from typing import NamedTuple

# Width divided by height, by name. None keeps the picture's own aspect ratio.
ASPECT_RATIOS = {"square": 1.0, "landscape": 4 / 3, "portrait": 3 / 4, "original": None}
MIN_SCALE = 0.2


class Region(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Crop(NamedTuple):
    """A crop region, positioned by `x` and `y`: 0 at the left or top edge, 1 at the opposite."""

    picture_aspect_ratio: float
    shape: str = "square"  # a key of ASPECT_RATIOS
    scale: float = 1.0  # relative to the largest region of `shape` that fits the picture
    x: float = 0.5
    y: float = 0.5

    @property
    def region(self) -> Region:
        aspect_ratio = ASPECT_RATIOS[self.shape] or self.picture_aspect_ratio
        width = self.scale * min(1, aspect_ratio / self.picture_aspect_ratio)
        height = self.scale * min(1, self.picture_aspect_ratio / aspect_ratio)
        return Region(self.x * (1 - width), self.y * (1 - height), width, height)

    @property
    def center(self) -> tuple[float, float]:
        region = self.region
        return region.left + region.width / 2, region.top + region.height / 2

    def with_center(self, center_x: float, center_y: float) -> Crop:
        """Return a copy centered on (`center_x`, `center_y`), clamped to the picture's edges."""
        region = self.region
        return self._replace(
            x=_compute_position(center_x, region.width),
            y=_compute_position(center_y, region.height),
        )


def _compute_position(center: float, length: float) -> float:
    """Return the position, from 0 to 1, of a span of `length` that is nearest to `center`."""
    if length >= 1:
        return 0.5
    return min(1, max(0, (center - length / 2) / (1 - length)))
