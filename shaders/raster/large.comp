#version 460
// Fills the large primitives that have no holes.
#include "raster/large.glsl"
