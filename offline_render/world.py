"""A scene on the device, and the passes that make a frame of it."""

from dataclasses import dataclass
from fractions import Fraction

from offline_render.gpu import Download, Gpu
from offline_render.passes.blocks import Block, Size
from offline_render.passes.clouds import Clouds
from offline_render.passes.film import Film
from offline_render.passes.fog import Froxels
from offline_render.passes.grass import Meadow
from offline_render.passes.lamps import place_lamp
from offline_render.passes.moment import Moment
from offline_render.passes.queues import Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.sky import Sky
from offline_render.passes.terrain import Land
from offline_render.passes.textures import make_noise
from offline_render.scene import Scene


@dataclass(frozen=True)
class Exposure:
    """What recording a frame leaves beside the film."""

    sky: Block
    blade_tally: Download | None


class World:
    """The effects of a scene. One that the scene lacks gives None, which kernels see as zeros."""

    def __init__(self, gpu: Gpu, scene: Scene, tile_size: Size | None = None) -> None:
        self._gpu, self._scene, self._tile_size = gpu, scene, tile_size
        self.noise = make_noise(gpu, scene.seed)
        self.land = Land(gpu, scene)
        self.sky = Sky(gpu, scene, self.land.ground.highest)
        self.meadow = Meadow(gpu, scene, self.land.ground, self.noise)
        self.clouds = Clouds(gpu, scene, self.land.ground.highest)
        self.fog = Froxels(gpu, scene, scene.fog, self.land.ground) if scene.fog else None
        self.film = Film(gpu, scene.output)

    def expose(self, time: Fraction, queues: Queues) -> Exposure:
        """Record every pass of the frame at `time`, up to its radiance on the film."""
        gpu, scene = self._gpu, self._scene

        # Plans may wait for the device to survey the ground, so they precede the first command.
        moment = Moment.of(scene, time, self.land.ground.height_at)
        grass_plan = self.meadow.plan(moment)
        weather, media = self.weather(moment)

        with gpu.timed("terrain"):
            patches = self.land.quadtree.select(queues, moment.eye)
        grass = self.meadow.grow(queues, moment, grass_plan)
        surfaces = {**weather, **media, **patches.shading, **grass.shading}

        for view in moment.eye.views(scene.output.quality, self._tile_size):
            with gpu.timed("terrain"):
                canvas = Canvas(gpu, queues, view)
                patches.draw(canvas)
            with gpu.timed("grass"):
                grass.draw(canvas)
            with gpu.timed("clouds"):
                cloud_images = self.clouds.march(canvas, media)
            with gpu.timed("shading"):
                seen = {**surfaces, "cloud_images": cloud_images}
                self.film.expose(canvas, "shade/ground", seen)
                if grass.crops:
                    self.film.expose(canvas, "shade/blades", seen)
        return Exposure(media["sky"], grass.tally)

    def weather(self, moment: Moment) -> tuple[Block, Block]:
        """Record sky, shadows and fog. Gives the blocks for light on surfaces, and for media."""
        ground = self.land.ground.height_at
        lamps = [place_lamp(light, moment, ground) for light in self._scene.lights]
        fog_plan = self.fog.plan(moment) if self.fog else None

        with self._gpu.timed("sky"):
            daylight = self.sky.light(moment, self.clouds.overcast(moment), lamps)
        if self.fog and fog_plan:
            shadows = self.fog.sample(fog_plan, self._cast_shadows)
            fog = self.fog.light(fog_plan, moment, daylight)
        else:
            shadows, fog = self._cast_shadows(moment), None
        return shadows, {
            "eye": moment.eye.block,
            "clouds": shadows["clouds"],
            "fog": fog,
            **daylight,
        }

    def _cast_shadows(self, moment: Moment) -> Block:
        with self._gpu.timed("shadows"):
            land_shadow = self.land.shadow.cast(moment)
            clouds = self.clouds.cast_shadow(moment)
        return {
            "clouds": clouds,
            "land_shadow": land_shadow,
            "noise": self.noise,
            "wind": moment.wind,
        }
