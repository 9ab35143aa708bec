"""The quick look at a scene."""

from offline_render.scene import Scene

SHRINK = 4


def preview_of(scene: Scene) -> Scene:
    """The scene at draft quality and a quarter of its width and height, kept even for video."""
    size = [2 * max(1, round(side / SHRINK / 2)) for side in scene.output.size]
    return scene.with_values({"output.size": size, "output.quality": "draft"})
