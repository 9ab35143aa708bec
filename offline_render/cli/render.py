"""`offline-render render`: a scene file in, video and pictures out."""

from pathlib import Path
from typing import Any, get_args

import click

from offline_render.cli.options import (
    PATH,
    encoder_options,
    parse_size,
    picture_options,
    run_options,
    scene_options,
)
from offline_render.cli.progress import reporting
from offline_render.output import (
    DEFAULT_FOLDER,
    FormatOptions,
    Shard,
    parse_frames,
    preview_of,
    render_to_files,
)
from offline_render.scene import Scene, load_scene
from offline_render.scene.sections.output import ViewName


@click.command("render")
@click.argument("scene_file", metavar="SCENE", type=PATH)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    help="A .mp4, .webm, .mov, .mkv or .gif; or a .png, .jpg or .exr with #### or %04d for the "
    "frame number. Repeat it to get several from one render.  [default: out/SCENE.mp4]",
)
@scene_options
@click.option(
    "--view",
    type=click.Choice(get_args(ViewName)),
    help="Show a layer, or how the terrain is built, in place of the shaded picture.",
)
@click.option(
    "--preview",
    is_flag=True,
    help="A quarter of the width and height, at draft quality, to out/SCENE.preview.mp4.",
)
@click.option(
    "--device",
    metavar="DEVICE",
    default="auto",
    show_default=True,
    help="auto, gpu, cpu, or an index or UUID from `offline-render devices`.",
)
@click.option("--shard", metavar="I/N", help="Render share I of N. `encode` then finishes a video.")
@encoder_options
@picture_options
@click.option(
    "--cameras",
    "cameras_file",
    metavar="FILE.json",
    type=PATH,
    help="Write the intrinsics and each frame's pose, as nerfstudio's transforms.json.",
)
@click.option(
    "--stats",
    "stats_file",
    metavar="FILE.json",
    type=PATH,
    help="Write the time of each pass, counts, memory and frames per second.",
)
@run_options
def command(
    *,
    scene_file: Path,
    outputs: tuple[Path, ...],
    frames: str | None,
    size: str | None,
    fps: str | None,
    quality: str | None,
    view: str | None,
    preview: bool,
    overrides: tuple[str, ...],
    device: str,
    shard: str | None,
    cameras_file: Path | None,
    stats_file: Path | None,
    overwrite: bool,
    resume: bool,
    as_json: bool,
    **formats: Any,
) -> None:
    """Render a scene to video, pictures or both. A rerun does only what is missing."""
    with reporting(as_json=as_json) as listener:
        scene = _adjusted(load_scene(scene_file, overrides), size, fps, quality, preview=preview)
        if view is not None:
            scene = scene.with_values({"output.view": view})
        default = DEFAULT_FOLDER / f"{scene_file.stem}{'.preview' if preview else ''}.mp4"
        render_to_files(
            scene,
            *(outputs or [default]),
            frames=None if frames is None else parse_frames(frames),
            formats=FormatOptions(**formats),
            shard=None if shard is None else Shard.parse(shard),
            device=device,
            overwrite=overwrite,
            resume=resume,
            protected=[scene_file],
            cameras_file=cameras_file,
            stats_file=stats_file,
            listener=listener,
        )


def _adjusted(
    scene: Scene, size: str | None, fps: str | None, quality: str | None, *, preview: bool
) -> Scene:
    """The order matters: --preview shrinks the --size, and gives way to a --quality."""
    if size is not None:
        scene = scene.with_values({"output.size": parse_size(size)})
    if fps is not None:
        scene = scene.with_values({"output.fps": fps})
    if preview:
        scene = preview_of(scene)
    if quality is not None:
        scene = scene.with_values({"output.quality": quality})
    return scene
