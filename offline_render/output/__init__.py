"""Turns a scene into files: what may be written where, the encoders, and the run's statistics."""

from offline_render.output.events import Event, Finished, Rendered, Started
from offline_render.output.frame_list import parse_frames
from offline_render.output.job import Job, render_to_files
from offline_render.output.preview import preview_of
from offline_render.output.stats import Stats

__all__ = [
    "Event",
    "Finished",
    "Job",
    "Rendered",
    "Started",
    "Stats",
    "parse_frames",
    "preview_of",
    "render_to_files",
]
