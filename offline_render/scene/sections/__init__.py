"""The tables of a scene file. docs/scene.md is generated from them.

A key is animatable if its type is a curve. Keys that feed a bake or a placement are not.
"""
