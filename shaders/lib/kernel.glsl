// What every kernel includes first: extensions, parameter blocks, buffers, images, thread numbers.
// The sets and bindings are those of offline_render/gpu/bindings.py.
#ifndef KERNEL_GLSL
#define KERNEL_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require

// A block of parameters: one keyword of Gpu.run if it has an instance name, else one per member.
#define UNIFORMS(Name) layout(set = 0, scalar) uniform Name

// The type of a device address of an array, read as `name.at[i]`. The alignment is a promise
// about the address and the element size, which lets the driver use wider loads.
#define BUFFER_ALIGNED(Name, Element, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) \
    buffer Name { Element at[]; }
#define BUFFER(Name, Element) BUFFER_ALIGNED(Name, Element, 4)

BUFFER(Uints, uint);
BUFFER(Floats, float);

// Handles of images: Texture to read, Image to write. All threads must use the same handle.
struct Texture2D { uint index; };
struct Texture3D { uint index; };
struct Image2D { uint index; };
struct Image3D { uint index; };

layout(set = 1, binding = 0) uniform texture2D textures_2d[];
layout(set = 1, binding = 0) uniform texture3D textures_3d[];
layout(set = 1, binding = 1) uniform writeonly image2D images_2d[];
layout(set = 1, binding = 1) uniform writeonly image3D images_3d[];
layout(set = 1, binding = 2) uniform sampler clamped_sampler;
layout(set = 1, binding = 3) uniform sampler tiled_sampler;

vec4 sample_clamped(Texture2D source, vec2 uv, float lod) {
    return textureLod(sampler2D(textures_2d[source.index], clamped_sampler), uv, lod);
}

vec4 sample_clamped(Texture3D source, vec3 uvw, float lod) {
    return textureLod(sampler3D(textures_3d[source.index], clamped_sampler), uvw, lod);
}

vec4 sample_tiled(Texture2D source, vec2 uv, float lod) {
    return textureLod(sampler2D(textures_2d[source.index], tiled_sampler), uv, lod);
}

vec4 sample_tiled(Texture3D source, vec3 uvw, float lod) {
    return textureLod(sampler3D(textures_3d[source.index], tiled_sampler), uvw, lod);
}

vec4 sample_clamped(Texture2D source, vec2 uv) {
    return sample_clamped(source, uv, 0.0);
}

vec4 sample_clamped(Texture3D source, vec3 uvw) {
    return sample_clamped(source, uvw, 0.0);
}

vec4 sample_tiled(Texture2D source, vec2 uv) {
    return sample_tiled(source, uv, 0.0);
}

vec4 sample_tiled(Texture3D source, vec3 uvw) {
    return sample_tiled(source, uvw, 0.0);
}

// The texel must lie inside the level.
vec4 fetch(Texture2D source, ivec2 texel, int level) {
    return texelFetch(textures_2d[source.index], texel, level);
}

vec4 fetch(Texture3D source, ivec3 texel, int level) {
    return texelFetch(textures_3d[source.index], texel, level);
}

// The first channel of the four texels around uv, in the order (0,1), (1,1), (1,0), (0,0).
vec4 gather(Texture2D source, vec2 uv) {
    return textureGather(sampler2D(textures_2d[source.index], clamped_sampler), uv, 0);
}

ivec2 texture_size(Texture2D source) {
    return textureSize(textures_2d[source.index], 0);
}

ivec3 texture_size(Texture3D source) {
    return textureSize(textures_3d[source.index], 0);
}

ivec2 texture_size(Image2D target) {
    return imageSize(images_2d[target.index]);
}

ivec3 texture_size(Image3D target) {
    return imageSize(images_3d[target.index]);
}

void store(Image2D target, ivec2 texel, vec4 value) {
    imageStore(images_2d[target.index], texel, value);
}

void store(Image3D target, ivec3 texel, vec4 value) {
    imageStore(images_3d[target.index], texel, value);
}

// The most workgroups a side that every device takes. A longer line of groups folds into rows,
// which can add a few groups at the end: kernels check their bounds.
const uint MAX_GROUPS = 65535u;

uint group_index() {
    uvec3 group = gl_WorkGroupID;
    return group.x + gl_NumWorkGroups.x * (group.y + gl_NumWorkGroups.y * group.z);
}

// A macro, because gl_WorkGroupSize is known only after the kernel's own `layout(...) in`.
#define thread_index() \
    (group_index() * (gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z) \
        + gl_LocalInvocationIndex)

// The arguments of an indirect dispatch over a line of threads.
uvec3 groups_for(uint threads, uint group_size) {
    uint groups = threads / group_size + uint(threads % group_size != 0u);
    uint rows = max((groups + MAX_GROUPS - 1u) / MAX_GROUPS, 1u);
    return uvec3((groups + rows - 1u) / rows, rows, 1u);
}

#endif
