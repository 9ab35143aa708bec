#version 460
// Fills the large primitives that may have holes.
#define STENCILLED
#include "raster/large.glsl"
