"""Every key of a scene, with its default, unit and range. docs/scene.md is generated from this.

A key is animatable if its type is a curve. Keys that feed a bake or a placement are not.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import model_validator

from offline_render.scene.curves import ScalarCurve, Time, Vector
from offline_render.scene.drift import downwind, drift_of
from offline_render.scene.overrides import overridden
from offline_render.scene.pose import Ground, Pose, orient, times_near
from offline_render.scene.validation import VERSION, validate
from offline_render.scene.values import (
    HEIGHT_LIMIT_M,
    TIME_LIMIT_S,
    Animated,
    AnimatedColor,
    AnimatedPoint,
    Extent,
    Flag,
    FrameRate,
    GridSize,
    HeightRange,
    InputFile,
    Integer,
    Number,
    Resolution,
    Section,
    Switchable,
    Window,
    key,
    number,
)

Quality: TypeAlias = Literal["draft", "standard", "high", "ultra"]
RawFormat: TypeAlias = Literal["u8", "u16", "u16be", "i16", "i16be", "f32", "f32be"]
AnimatedShare: TypeAlias = Annotated[ScalarCurve, Animated(number(ge=0, le=1))]
AnimatedAzimuth: TypeAlias = Annotated[ScalarCurve, Animated(number(ge=-3600, le=3600))]

# For terrain that brings no measurements of its own.
DEFAULT_EXTENT_M = 8000.0
DEFAULT_HEIGHT_RANGE_M = (0.0, 400.0)


class Output(Section):
    """The size, rate and length of the film."""

    size: Resolution = key([1920, 1080], "Width and height.", "pixels")
    fps: FrameRate = key(24, 'Frame rate, such as 24, 29.97 or "30000/1001".', "1/s")
    duration: Number = key(
        4, "Length, rounded to whole frames; at least one is rendered.", "s", ge=0, le=TIME_LIMIT_S
    )
    quality: Quality = key("standard", "Preset for sample counts and levels of detail.")

    @property
    def frame_count(self) -> int:
        """The number of the last frame; the first is 1."""
        return max(1, math.floor(Fraction(str(self.duration)) * self.fps + Fraction(1, 2)))

    def time_of(self, frame: int) -> Fraction:
        """The time of a frame in seconds. Frame 1 is at 0."""
        return (frame - 1) / self.fps


class Camera(Section):
    """A pinhole camera that keeps the horizon level."""

    position: AnimatedPoint = key([0, 0, 1.6], "Where the camera stands.", "m")
    look_at: AnimatedPoint = key([0, 100, 6], "The point in the middle of the picture.", "m")
    above_ground: Flag = key(
        True, "Whether the z of `position` and of `look_at` counts from the ground below each."
    )
    fov: Annotated[ScalarCurve, Animated(number(ge=0.1, le=170))] = key(
        50, "Vertical field of view.", "degrees"
    )

    @model_validator(mode="after")
    def _check_view(self) -> Self:
        if self.position == self.look_at:
            raise ValueError("look_at equals position, which gives no direction. Move one of them")
        if self.above_ground and any(k.value[2] < 0 for k in self.position.keys):
            raise ValueError(
                "position has a negative z, which is under the ground. "
                "Raise it, or set above_ground = false for absolute heights"
            )
        return self

    @cached_property
    def cuts(self) -> tuple[float, ...]:
        """The times, in order, at which the camera jumps. Each is the start of a new shot."""
        return tuple(sorted({*self.position.jumps, *self.look_at.jumps, *self.fov.jumps}))

    def pose(self, t: Time, ground: Ground) -> Pose:
        """The camera at `t`, over terrain whose height at (x, y) is `ground(x, y)`."""

        def place(curve: AnimatedPoint, time: float) -> tuple[float, float, float]:
            x, y, z = curve.components(time)
            return x, y, (z + float(ground(x, y)) if self.above_ground else z)

        def sight(time: float) -> list[float]:
            eye = position if time == now else place(self.position, time)
            return [b - a for a, b in zip(eye, place(self.look_at, time), strict=True)]

        now = float(t)
        position = place(self.position, now)
        times = times_near(now, chain(self.position.times, self.look_at.times), self.cuts)
        return Pose(np.array(position), orient(map(sight, times)), math.radians(self.fov.at(now)))


class Sun(Section):
    """The sun's place in the sky. Its colour and strength follow from the atmosphere."""

    elevation: Annotated[ScalarCurve, Animated(number(ge=-90, le=90))] = key(
        25, "Angle above the horizon.", "degrees"
    )
    azimuth: AnimatedAzimuth = key(135, "Bearing, clockwise from north.", "degrees")

    def direction(self, t: Time) -> Vector:
        """The unit vector towards the sun."""
        elevation, azimuth = (math.radians(self.elevation.at(t)), math.radians(self.azimuth.at(t)))
        level = math.cos(elevation)
        return np.array([level * math.sin(azimuth), level * math.cos(azimuth), math.sin(elevation)])


class Sky(Section):
    """The atmosphere."""

    haze: Annotated[ScalarCurve, Animated(number(ge=0, le=100))] = key(
        1, "Multiplies the amount of aerosol in the air."
    )


class Film(Section):
    """How light becomes pixels."""

    exposure: Annotated[ScalarCurve, Animated(number(ge=-20, le=20))] = key(
        0, "Brightness relative to the automatic level.", "stops"
    )


class Wind(Section):
    """The one wind that moves grass, fog and clouds."""

    speed: Annotated[ScalarCurve, Animated(number(ge=0, le=100))] = key(3, "Mean speed.", "m/s")
    direction: AnimatedAzimuth = key(270, "Where it blows from, clockwise from north.", "degrees")
    gustiness: AnimatedShare = key(0.5, "Strength of gusts; 0 is a steady wind.")

    def velocity(self, t: Time) -> Vector:
        """The mean velocity towards east and north, in m/s."""
        velocity = self.speed.at(t) * downwind(self.direction.at(t))
        return np.array([velocity.real, velocity.imag])

    def drift(self, t: Time) -> Vector:
        """How far east and north the air has travelled since time 0, in metres."""
        drift = drift_of(self.speed, self.direction).at(t)
        return np.array([drift.real, drift.imag])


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


class Grass(Section):
    """A meadow over the terrain. Without this table there is no grass."""

    density: Number = key(400, "Blades on a square metre.", "1/m²", ge=0, le=10_000)
    height: Number = key(0.45, "Mean length of a blade.", "m", ge=0.01, le=5)
    width: Number = key(0.006, "Mean width of a blade.", "m", ge=0.0005, le=0.2)
    color: AnimatedColor = key([0.075, 0.125, 0.03], "Albedo of a green blade.")
    dryness: Number = key(0.2, "Share of dry, straw-coloured blades.", ge=0, le=1)


class Fog(Section):
    """Fog that thins with height. Without this table there is none."""

    density: AnimatedShare = key(0.002, "Extinction at the height `base`.", "1/m")
    base: Annotated[ScalarCurve, Animated(number(ge=-HEIGHT_LIMIT_M, le=HEIGHT_LIMIT_M))] = key(
        0, "Height from which the fog thins.", "m"
    )
    falloff: Annotated[ScalarCurve, Animated(number(ge=0.1, le=1e9))] = key(
        60, "Rise over which the density falls to 1/e.", "m"
    )
    anisotropy: Annotated[ScalarCurve, Animated(number(ge=-0.95, le=0.95))] = key(
        0.6, "Mean cosine of scattering; above 0 the fog glows towards the sun."
    )
    color: AnimatedColor = key([1, 1, 1], "Scattering albedo.")


class Clouds(Section):
    """A layer of volumetric cloud. Without this table the sky is clear."""

    coverage: AnimatedShare = key(0.4, "Share of the sky that is cloud.")
    base: Annotated[ScalarCurve, Animated(number(ge=0, le=20_000))] = key(
        1400, "Height of the underside.", "m"
    )
    thickness: Annotated[ScalarCurve, Animated(number(ge=10, le=15_000))] = key(
        1200, "Distance from the underside to the highest tops.", "m"
    )
    density: AnimatedShare = key(0.04, "Extinction inside a cloud.", "1/m")


class Scene(Section):
    """A landscape, its weather and the camera that films it."""

    version: Integer = key(VERSION, "Version of the file format.", ge=1, le=VERSION)
    seed: Integer = key(0, "Chooses the land, the blades and the clouds.", ge=0, le=2**32 - 1)
    output: Output = key({}, "")
    camera: Camera = key({}, "")
    sun: Sun = key({}, "")
    sky: Sky = key({}, "")
    film: Film = key({}, "")
    wind: Wind = key({}, "")
    terrain: Switchable[Terrain] = None
    grass: Switchable[Grass] = None
    fog: Switchable[Fog] = None
    clouds: Switchable[Clouds] = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """A scene from the tables of a file. Paths count from the working directory."""
        return validate(cls, data)

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """A copy with other values at some dotted keys. None puts a key back to its default."""
        return validate(type(self), overridden(self.model_dump(mode="json"), values))
