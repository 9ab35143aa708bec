"""A scene on the device, and the passes that make a frame of it."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from offline_render.gpu import Download, Gpu
from offline_render.passes.aov import CHANNELS, Aovs
from offline_render.passes.blocks import Block, Size
from offline_render.passes.blur import Blur
from offline_render.passes.clouds import Clouds
from offline_render.passes.clouds.noises import start_weather
from offline_render.passes.film import Film
from offline_render.passes.fog import Froxels
from offline_render.passes.grass import Growth, Meadow
from offline_render.passes.lamps import place_lamp
from offline_render.passes.look import UNCHANGED, look_at
from offline_render.passes.moment import Moment
from offline_render.passes.particles import Flurry
from offline_render.passes.queues import Queues
from offline_render.passes.raster import Canvas
from offline_render.passes.scatter import Population
from offline_render.passes.shading import shade
from offline_render.passes.shutter import is_blurred, parts_of, sharp_part
from offline_render.passes.sky import Sky
from offline_render.passes.solids import Solids
from offline_render.passes.take import Take, plan_takes
from offline_render.passes.terrain import Land, Patches, draw_trees
from offline_render.passes.textures import make_noise
from offline_render.passes.view import VIEWS
from offline_render.passes.water import Mirror, Waters
from offline_render.scene import FrameCamera, Scene


@dataclass(frozen=True)
class Exposure:
    """What recording a frame leaves beside the film."""

    camera: FrameCamera
    sky: Block
    aovs: Aovs
    blade_tally: Download | None


@dataclass(frozen=True)
class _Stage:
    """What a take has set up, for each of its views to draw."""

    moment: Moment
    patches: Patches
    grass: Growth
    things: Population | None


class World:
    """The effects of a scene. One that the scene lacks gives None, which kernels see as zeros.

    Every scene gets a new World, and the last one's memory is freed. Only what comes from
    `gpu.keep` is carried over, and only while its inputs are equal.
    """

    def __init__(self, gpu: Gpu, scene: Scene, tile_size: Size | None = None) -> None:
        self._gpu, self._scene, self._tile_size = gpu, scene, tile_size
        self.noise = gpu.keep(make_noise, scene.seed)
        if scene.clouds:
            start_weather(scene.seed)  # on other cores, while the land is baked
        self.land = Land(gpu, scene)
        self.sky = Sky(gpu, scene, self.land.ground.highest)
        self.solids = Solids(gpu, scene, self.land.ground, self.noise)
        self.meadow = Meadow(gpu, scene, self.land.ground, self.noise, self.solids.colliders)
        self.clouds = Clouds(gpu, scene, self.land.ground.highest)
        self.fog = Froxels(gpu, scene, scene.fog, self.land.ground) if scene.fog else None
        self._inspecting = scene.output.view in ("wireframe", "lod")
        wet = scene.water_level is not None and not self._inspecting
        self.waters = Waters(gpu, scene, self.land.ground) if wet else None
        self.film = gpu.keep(Film, scene.output.size)
        self._shown = scene.output.view if scene.output.view in CHANNELS else None
        blurred = is_blurred(scene.camera) and not self._shown
        self._blur = gpu.keep(Blur, scene.output.size) if blurred else None

    def expose(self, time: Fraction, queues: Queues, aov_names: Collection[str] = ()) -> Exposure:
        """Record every pass of the frame at `time`, up to its radiance on the film."""
        scene, ground = self._scene, self.land.ground.height_at
        aovs = Aovs(self._gpu, scene.output.size, aov_names, self._shown)
        parts = parts_of(scene, time) if self._blur else [sharp_part(time)]

        # Plans may wait for the device to survey the ground, so they precede the first command.
        first, *others = plan_takes(scene, ground, self.meadow, parts, with_motion=aovs.need_motion)
        flurry = Flurry(self._gpu, scene, first.moment, ground)
        shadows, media = self.weather(queues, first.moment)

        views = len(parts) if self._blur else VIEWS[scene.output.quality]
        self.film.load(UNCHANGED if self._shown else look_at(scene, time, views))
        self.film.meter(media["sky"])
        tally = self._shoot(first, queues, shadows, media, aovs, flurry).tally
        for take in others:
            # Fog is too smooth to show a blur, so all takes share the first one's.
            self._shoot(
                take, queues, *self.weather(queues, take.moment, media["fog"]), aovs, flurry
            )
        flurry.blend(self.film.radiance())
        camera = FrameCamera(first.moment.eye.pose, scene.output.size)
        return Exposure(camera, media["sky"], aovs, tally)

    def weather(
        self, queues: Queues, moment: Moment, fog: Block | None = None
    ) -> tuple[Block, Block]:
        """Record sky, shadows and, unless given, fog. Gives the blocks of light and of media."""
        ground = self.land.ground.height_at
        lamps = [place_lamp(light, moment, ground) for light in self._scene.lights]
        fog_plan = self.fog.plan(moment) if self.fog and not fog else None
        moments = [each for each, _ in fog_plan.to_sample] if fog_plan else [moment]
        solid_maps = {each.time: self.solids.plan(each) for each in moments}

        def cast_shadows(when: Moment) -> Block:
            return self._cast_shadows(when, self.solids.cast(queues, when, solid_maps[when.time]))

        with self._gpu.timed("sky"):
            daylight = self.sky.light(moment, self.clouds.overcast(moment), lamps)
        if self.fog and fog_plan:
            shadows = self.fog.sample(fog_plan, cast_shadows, queues if self.solids else None)
            fog = self.fog.light(fog_plan, moment, daylight, shadows["land_shadow"])
        else:
            shadows = cast_shadows(moment)
        return shadows, {
            "eye": moment.eye.block,
            "clouds": shadows["clouds"],
            "fog": fog,
            **daylight,
        }

    def _shoot(
        self, take: Take, queues: Queues, shadows: Block, media: Block, aovs: Aovs, flurry: Flurry
    ) -> Growth:
        """Set up the land and what grows on it, and add their views to the film."""
        gpu, blur, eye = self._gpu, self._blur, take.moment.eye
        quality, radiance = self._scene.output.quality, self.film.radiance()
        with gpu.timed("terrain"):
            patches = self.land.quadtree.select(queues, eye)
        grass = self.meadow.grow(queues, take.moment, take.cascades)
        things = self.solids.population
        surfaces = {**shadows, **media, **patches.shading, **grass.shading}
        surfaces["scatter"] = things.blocks["scatter"] if things else None
        light = {**media, "land_shadow": shadows["land_shadow"]}
        stage = _Stage(take.moment, patches, grass, things)
        water = None
        if self.waters:
            surfaces["ground"] = {**surfaces["ground"], "water_color": self.waters.color}
            water = self.waters.blocks(take.moment, self._reflect(queues, stage, surfaces, light))
        slice_end = take.slice_end.block(grass, self.solids) if take.slice_end else None
        next_frame = take.next_frame.block(grass, self.solids) if take.next_frame else None

        # Blur needs a whole view to itself before it is added to the film.
        only = (take.index, take.count) if blur or self._shown else None
        picture, views = (blur.picture, 1) if blur else (radiance, VIEWS[quality])
        for view in eye.views(quality, self._tile_size, only):
            with gpu.timed("terrain"):
                canvas = Canvas(gpu, queues, view)
            self._draw(canvas, stage)
            if view.index == 0:
                specks = flurry.find(canvas, surfaces) if aovs else None
                aovs.write(canvas, {**surfaces, "later": next_frame, "specks": specks}, radiance)
            if self._shown:
                continue
            with gpu.timed("clouds"):
                seen = {**surfaces, "cloud_images": self.clouds.march(canvas, light)}
            with gpu.timed("shading"):
                shade(gpu, canvas, seen, picture, views, water)
            if view.index == 0:
                flurry.draw(canvas, seen)
            if blur:
                with gpu.timed("blur"):
                    blur.measure(canvas, take, slice_end, seen)
        if blur:
            with gpu.timed("blur"):
                blur.spread(take.part, take.index, take.count, radiance)
        return grass

    def _draw(self, canvas: Canvas, stage: _Stage) -> None:
        """Rasterise everything. What is drawn early hides some of what follows."""
        gpu, moment, things = self._gpu, stage.moment, stage.things
        with gpu.timed("terrain"):
            stage.patches.draw(canvas)
        if self.waters and not canvas.view.is_mirrored:
            self.waters.find(canvas, moment.eye)
        if self.solids.staging:
            with gpu.timed("objects"):
                self.solids.staging.draw([canvas])
        if things:
            with gpu.timed("scatter"):
                things.draw(canvas)
        if not self._inspecting:
            with gpu.timed("trees"):
                handover_m = things.handover_m if things else (0, 0)
                draw_trees(gpu, canvas, self.land.ground, moment, self.noise, handover_m)
        with gpu.timed("grass"):
            stage.grass.draw(canvas)

    def _reflect(
        self, queues: Queues, stage: _Stage, surfaces: Block, media: Block
    ) -> Mirror | None:
        """Render the same things once more, as the water shows them."""
        if self._shown or not self.waters:
            return None
        mirror = self.waters.mirror(queues, stage.moment.eye, surfaces, media)
        if mirror:
            self._draw(mirror.canvas, stage)
            with self._gpu.timed("clouds"):
                clouds = {"cloud_images": self.clouds.march(mirror.canvas, mirror.media)}
            with self._gpu.timed("shading"):
                shade(self._gpu, mirror.canvas, {**mirror.surfaces, **clouds}, mirror.picture, 1)
        return mirror

    def _cast_shadows(self, moment: Moment, solids: Block | None) -> Block:
        with self._gpu.timed("shadows"):
            land_shadow = self.land.shadow.cast(moment)
            clouds = self.clouds.cast_shadow(moment)
        return {
            "clouds": clouds,
            "land_shadow": {**land_shadow, "solids": solids},
            "noise": self.noise,
            "wind": moment.wind,
        }
