"""Times frames with water and with its surface shaded as land, pass by pass.

python benchmarks/water.py [--size WxH] [--frames N] [--keep FOLDER]
"""

import argparse
import statistics
from pathlib import Path

import imageio.v3 as iio

from offline_render import Renderer, load_scene
from offline_render.resources import SCENES

CASES = {
    "calm lake": {},
    "rough lake": {"water.waves": 1.2, "sun.azimuth": 335, "sun.elevation": 20},
    "forest": {"scatter": {"kind": "conifer"}, "terrain.woodland": 0}
    | {"camera.position": [2750, -680, 2], "camera.look_at": [2650, -500, 3]},
}


def median_ms(renderer, frames):
    """Of each pass, and of the whole frame."""
    times = [dict(frame.stats.pass_ms) for frame in renderer.frames(range(1, frames + 1), ["rgb"])]
    medians = {name: statistics.median(each.get(name, 0) for each in times) for name in times[-1]}
    return medians | {"frame": statistics.median(sum(each.values()) for each in times)}


def main():
    """Print the milliseconds of each case."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=12)
    parser.add_argument("--keep", type=Path, help="a folder to leave a picture of each case in")
    arguments = parser.parse_args()
    size = [int(side) for side in arguments.size.split("x")]
    lake = load_scene(SCENES / "mountain_lake.toml").with_values({"output.size": size})
    with Renderer(lake) as renderer:
        print(renderer.device.name)
        for name, values in CASES.items():
            scene = lake.with_values(values)
            renderer.load(scene)
            wet = median_ms(renderer, arguments.frames)
            if arguments.keep:
                iio.imwrite(
                    arguments.keep / f"{name}.png", renderer.render(1).rgb, compress_level=1
                )
            renderer._world.waters = None  # the same mesh, shaded as land
            dry = median_ms(renderer, arguments.frames)
            print(f"{name}: {wet['frame']:.2f} ms, of which water adds")
            print(", ".join(f"{part} {ms - dry.get(part, 0):.2f}" for part, ms in wet.items()))


if __name__ == "__main__":
    main()
