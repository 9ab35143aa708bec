"""The scene: what to render, as validated, immutable values that are functions of time."""

from offline_render.scene.curves import ColorCurve, Curve, PointCurve, ScalarCurve, Time
from offline_render.scene.loading import load_scene
from offline_render.scene.pose import Ground, Pose
from offline_render.scene.schema import (
    Camera,
    Clouds,
    Film,
    Fog,
    Grass,
    Output,
    Quality,
    Scene,
    Sky,
    Sun,
    Terrain,
    Wind,
)

__all__ = [
    "Camera",
    "Clouds",
    "ColorCurve",
    "Curve",
    "Film",
    "Fog",
    "Grass",
    "Ground",
    "Output",
    "PointCurve",
    "Pose",
    "Quality",
    "ScalarCurve",
    "Scene",
    "Sky",
    "Sun",
    "Terrain",
    "Time",
    "Wind",
    "load_scene",
]
