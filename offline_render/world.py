"""A scene on the device, and the passes that make a frame of it."""

from dataclasses import dataclass
from fractions import Fraction

from offline_render.gpu import Download, Gpu
from offline_render.passes.blocks import Block, Size
from offline_render.passes.clouds import CLEAR, Clouds
from offline_render.passes.film import Film
from offline_render.passes.fog import light_fog
from offline_render.passes.grass import NO_CASCADES, Meadow, cast_shadows, fit_cascades
from offline_render.passes.moment import Moment
from offline_render.passes.quality import PRESETS
from offline_render.passes.queues import Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.sky import Sky
from offline_render.passes.terrain import Ground, LandShadow, Quadtree
from offline_render.passes.textures import make_noise
from offline_render.scene import Scene


@dataclass(frozen=True)
class Exposure:
    """What recording a frame leaves beside the film."""

    sky: Block
    blade_tally: Download | None


class World:
    """The effects of a scene. One that the scene lacks is None, which kernels see as all zeros."""

    def __init__(self, gpu: Gpu, scene: Scene, tile_size: Size | None) -> None:
        self._gpu, self._scene, self._tile_size = gpu, scene, tile_size
        self._preset = preset = PRESETS[scene.output.quality]
        self._noise = make_noise(gpu, scene.seed)
        self._sky = Sky(gpu, scene)
        self._ground = Ground(gpu, scene.terrain, scene.seed)
        self._quadtree = Quadtree(gpu, self._ground, preset.terrain_error_px)
        self._land_shadow = LandShadow(gpu, self._ground, scene.output.size, preset)
        has_grass = scene.grass is not None and scene.grass.density > 0
        self._meadow = Meadow(gpu, scene.grass, preset) if scene.grass and has_grass else None
        self._clouds = Clouds(gpu, scene.clouds, scene.seed, preset) if scene.clouds else None
        self.film = Film(gpu, scene.output.size, preset.views)

    def expose(self, time: Fraction, queues: Queues) -> Exposure:
        """Record every pass of the frame at `time`, up to its radiance on the film."""
        gpu, scene, preset = self._gpu, self._scene, self._preset
        meadow, clouds = self._meadow, self._clouds

        # These may wait for the device to survey the ground, so they precede the first command.
        moment = Moment.of(scene, time, self._ground.height_at)
        eye, count = moment.eye, preset.blade_shadow_cascades
        cascades = fit_cascades(meadow, self._ground, moment, count) if meadow else []

        with gpu.timed("sky"):
            daylight = self._sky.light(moment, clouds.overcast(moment) if clouds else CLEAR)
        with gpu.timed("shadows"):
            land_shadow = self._land_shadow.cast(moment)
            layer = clouds.cast_shadow(moment) if clouds else None
        weather = {"clouds": layer, "land_shadow": land_shadow}
        weather |= {"noise": self._noise, "wind": moment.wind}
        with gpu.timed("fog"):
            fog = scene.fog and light_fog(gpu, scene.fog, moment, preset, daylight, weather)
        media = {"eye": eye.block, "clouds": layer, "fog": fog, **daylight}

        land = {"ground": self._ground.seen_from(eye.position), "noise": self._noise}
        with gpu.timed("terrain"):
            patches = self._quadtree.select(queues, eye, land["ground"])
        with gpu.timed("grass"):
            shadow_range_m = cascades[-1].range_m if cascades else 0.0
            blades = meadow and meadow.grow(queues, moment, land, shadow_range_m)
        with gpu.timed("shadows"):
            blade_shadows = cast_shadows(gpu, queues, blades, cascades) if blades else NO_CASCADES
        surfaces = {
            "grass": blades and blades.blocks["grass"],
            "meadow": {"blades": blades and blades.records},
            "blade_shadows": blade_shadows,
        }

        for view in eye.views(preset.samples, preset.views, self._tile_size):
            with gpu.timed("terrain"):
                canvas = Canvas(gpu, queues, view)
                patches.draw(canvas)
            if blades:
                with gpu.timed("grass"):
                    blades.draw(canvas)
            with gpu.timed("clouds"):
                cloud_image = clouds and clouds.march(canvas, media)
            with gpu.timed("shading"):
                blocks = {**weather, **media, **land, **surfaces, "cloud_image": cloud_image}
                self.film.expose(canvas, blocks)
        return Exposure(daylight["sky"], blades.tally if blades else None)
