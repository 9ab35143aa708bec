"""Renders a frame in a process of its own, of which this file is the program."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from offline_render import Renderer, Scene

LAYERS = ("rgb", "linear", "depth")


def render_in_another_process(scene, number, **environment):
    """The layers of a frame by name, and the name of the validated CPU device that drew them."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "layers.npz")
        device = subprocess.check_output(
            [sys.executable, __file__, str(number), path],
            input=json.dumps(scene.model_dump(mode="json")),
            env={**os.environ, "OFFLINE_RENDER_VALIDATE": "1", **environment},
            text=True,
        )
        with np.load(path) as layers:
            return dict(layers), device.strip()


if __name__ == "__main__":
    with Renderer(Scene.from_dict(json.load(sys.stdin)), "cpu") as renderer:
        np.savez(sys.argv[2], **renderer.render(int(sys.argv[1]), LAYERS).layers)
        sys.stdout.write(renderer.device.name)
