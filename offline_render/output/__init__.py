"""Turns a scene into files: what may be written where, the encoders, and the run's statistics."""

from offline_render.output.events import Event, Finished, Rendered, Started, Written
from offline_render.output.formats import FormatOptions
from offline_render.output.frame_list import format_frames, parse_frames
from offline_render.output.job import DEFAULT_FOLDER, Job, render_to_files
from offline_render.output.plan import Plan, Shard
from offline_render.output.preview import preview_of
from offline_render.output.stats import Stats
from offline_render.output.transcode import encode_sequence, join_shards

__all__ = [
    "DEFAULT_FOLDER",
    "Event",
    "Finished",
    "FormatOptions",
    "Job",
    "Plan",
    "Rendered",
    "Shard",
    "Started",
    "Stats",
    "Written",
    "encode_sequence",
    "format_frames",
    "join_shards",
    "parse_frames",
    "preview_of",
    "render_to_files",
]
