"""The scene: what to render, as validated, immutable values that are functions of time."""

from offline_render.scene.curves import ColorCurve, Curve, PointCurve, ScalarCurve, Time
from offline_render.scene.frame_camera import FrameCamera, nerfstudio_transforms
from offline_render.scene.loading import load_scene
from offline_render.scene.pose import Ground, Pose
from offline_render.scene.schema import Scene
from offline_render.scene.sections.camera import Camera
from offline_render.scene.sections.clouds import Clouds
from offline_render.scene.sections.film import Film
from offline_render.scene.sections.fog import Fog, FogVolume
from offline_render.scene.sections.grass import Collider, Grass
from offline_render.scene.sections.lights import Light
from offline_render.scene.sections.objects import Object
from offline_render.scene.sections.output import Output, Quality
from offline_render.scene.sections.particles import Particles
from offline_render.scene.sections.scatter import Scatter
from offline_render.scene.sections.sky import Moon, Sky, Sun
from offline_render.scene.sections.terrain import Terrain
from offline_render.scene.sections.water import Water
from offline_render.scene.sections.weather import Weather
from offline_render.scene.sections.wind import Wind

__all__ = [
    "Camera",
    "Clouds",
    "Collider",
    "ColorCurve",
    "Curve",
    "Film",
    "Fog",
    "FogVolume",
    "FrameCamera",
    "Grass",
    "Ground",
    "Light",
    "Moon",
    "Object",
    "Output",
    "Particles",
    "PointCurve",
    "Pose",
    "Quality",
    "ScalarCurve",
    "Scatter",
    "Scene",
    "Sky",
    "Sun",
    "Terrain",
    "Time",
    "Water",
    "Weather",
    "Wind",
    "load_scene",
    "nerfstudio_transforms",
]
