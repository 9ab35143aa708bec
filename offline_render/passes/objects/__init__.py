"""Objects: shapes and meshes with transforms of their own. See shaders/objects/object.glsl."""

from dataclasses import dataclass

import numpy as np

from offline_render.gpu import Buffer, Gpu
from offline_render.passes.blocks import Block, Vector
from offline_render.passes.meshes import MeshFile, MeshSet, Source
from offline_render.passes.moment import Moment
from offline_render.passes.objects.body import Body, Pose
from offline_render.passes.raster import Canvas, drawing
from offline_render.passes.sun_maps import shadow_per_height
from offline_render.passes.words import as_words, uploaded
from offline_render.scene import Ground, Object

__all__ = ["Body", "Objects", "Staging"]

_DOWNHILL = 2.0  # how much longer a shadow may be than on level ground
_LEAST_RANGE_M = 10.0


@dataclass(frozen=True)
class Staging:
    """The objects as they stand at one moment."""

    gpu: Gpu
    objects: "Objects"
    block: Block  # Objects in shaders/objects/object.glsl

    def draw(self, canvases: list[Canvas]) -> None:
        """Rasterise them, for the camera or for the sun."""
        gpu, count = self.gpu, self.objects.triangle_count
        with drawing(gpu, canvases, stencilled=True) as larges, gpu.side_by_side():
            for canvas, large in zip(canvases, larges, strict=True):
                own = {"objects": self.block, "triangle_count": count}
                gpu.run("objects/draw", count, large=large, **own, **canvas.arguments)


class Objects:
    """The `[[objects]]` tables of a scene, of which there is at least one."""

    def __init__(self, gpu: Gpu, sections: tuple[Object, ...], ground: Ground) -> None:
        self._gpu, self._ground = gpu, ground
        sources = [_source(section) for section in sections]
        self._set = MeshSet.kept(gpu, sources)
        numbers = [self._set.sources.index(source) for source in sources]
        meshes = [self._set.meshes[number] for number in numbers]
        self.bodies = [Body(*pair, ground) for pair in zip(sections, meshes, strict=True)]
        counts = [mesh.triangle_count for mesh in meshes]
        self.triangle_count = sum(counts)
        runs = np.column_stack([numbers, np.cumsum(counts) - counts]).astype(np.uint32)
        self._runs = uploaded(gpu, [runs])

    def reach_m(self, moment: Moment) -> tuple[float, float]:
        """How far above the ground they reach, and how far from the camera their shadows do."""
        poses = [body.pose(moment.time) for body in self.bodies]
        centres = np.array([pose.centre for pose in poses]) - moment.eye.position
        radii = np.linalg.norm([pose.half_size for pose in poses], axis=1)
        tops = np.array([pose.centre[2] - pose.ground for pose in poses]).clip(0) + radii
        shadows = _DOWNHILL * tops * np.linalg.norm(shadow_per_height(moment.sun))
        # A shadow needs no map where it would be under a pixel wide.
        visible = 2 * radii * moment.eye.focal_px
        ranges = np.minimum(np.linalg.norm(centres, axis=1) + radii + shadows, visible)
        return float(tops.max()), max(float(ranges.max()), _LEAST_RANGE_M)

    def stage(self, moment: Moment) -> Staging:
        """Record the upload of their poses and looks."""
        poses = [body.pose(moment.time) for body in self.bodies]
        prisms = [
            body.prism(pose, self._from_eye(moment, pose, pose.centre))
            for body, pose in zip(self.bodies, poses, strict=True)
        ]
        block = {
            "meshes": self._set.block,
            "count": len(poses),
            "runs": self._runs,
            "poses": self.poses(moment, ""),
            "finishes": self._floats(
                "finishes", [body.finish(moment.time) for body in self.bodies]
            ),
            "prisms": self._floats("prisms", prisms),
        }
        return Staging(self._gpu, self, block)

    def poses(self, moment: Moment, name: str) -> Buffer:
        """Record the upload of their matrices, to the buffer of this name."""
        poses = [body.pose(moment.time) for body in self.bodies]
        rows = [
            [*pose.linear.T.ravel(), *self._from_eye(moment, pose, pose.foot)] for pose in poses
        ]
        return self._floats(f"poses {name}", rows)

    def _from_eye(self, moment: Moment, pose: Pose, place: Vector) -> Vector:
        """The planet's curve lowers all of an object as much as its centre."""
        return moment.eye_offset(pose.centre, self._ground, False) + (place - pose.centre)

    def _floats(self, name: str, rows: list[list[float]]) -> Buffer:
        words = as_words(rows)
        buffer = self._gpu.scratch_buffer(f"object {name}", words.nbytes)
        self._gpu.upload(buffer, words)
        return buffer


def _source(section: Object) -> Source:
    return MeshFile(section.mesh, section.up) if section.mesh else section.shape or "sphere"
