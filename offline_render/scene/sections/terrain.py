"""`[terrain]`."""

from typing import Literal, Self, TypeAlias

from pydantic import model_validator

from offline_render.scene.values import (
    Extent,
    GridSize,
    HeightRange,
    InputFile,
    Number,
    Section,
    Window,
    key,
)

RawFormat: TypeAlias = Literal["u8", "u16", "u16be", "i16", "i16be", "f32", "f32be"]

# For terrain that brings no measurements of its own.
DEFAULT_EXTENT_M = 8000.0
DEFAULT_HEIGHT_RANGE_M = (0.0, 400.0)


class Terrain(Section):
    """The land, centred on the origin. Without this table the ground is flat at z = 0."""

    heightmap: InputFile | None = key(None, "A [heightmap](heightmaps.md); unset is procedural.")
    size: Extent | None = key(
        None, "East-west and north-south extent. Unset: a DEM's own, else 8000.", "m"
    )
    height_range: HeightRange | None = key(
        None, "Lowest and highest ground. Unset: a DEM's own, else 0 to 400.", "m"
    )
    exaggeration: Number = key(1, "Multiplies every height.", gt=0, le=100)
    crop: Window | None = key(None, "The part to use: left, top, width, height.", "samples")
    encoding: Literal["brightness", "terrain-rgb", "terrarium"] | None = key(
        None, "How a colour image holds heights."
    )
    no_data: Number | None = key(None, "A stored value that marks missing samples.")
    height_unit: Literal["metre", "foot"] | None = key(None, "Overrides a DEM's unit of height.")
    cell_unit: Literal["metre", "foot", "degree"] | None = key(
        None, "Overrides the unit of a DEM's cell size."
    )
    raw_format: RawFormat | None = key(None, "Sample type of a headerless file.")
    raw_size: GridSize | None = key(None, "Columns and rows of a headerless file.", "samples")

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        for_any_land = {"size", "height_range", "exaggeration"}
        idle = [name for name, value in self if value is not None and name not in for_any_land]
        if self.heightmap is None and idle:
            raise ValueError(f"without a heightmap there is no use for {', '.join(idle)}")
        return self

    @property
    def procedural_size(self) -> tuple[float, float]:
        """The extent of land that has no heightmap."""
        return self.size or (DEFAULT_EXTENT_M, DEFAULT_EXTENT_M)

    @property
    def procedural_height_range(self) -> tuple[float, float]:
        """The lowest and highest ground of land that has no heightmap, exaggeration included."""
        low, high = self.height_range or DEFAULT_HEIGHT_RANGE_M
        return low * self.exaggeration, high * self.exaggeration
