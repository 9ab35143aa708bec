#version 460
// Reads postures and the forces on them; writes the control point and tip of each bent curve.
#include "lib/kernel.glsl"
#include "grass/bend.glsl"

layout(local_size_x = 64) in;

struct Trial {
    Posture posture;
    vec2 velocity;
    vec2 push;
    vec2 slope;
};
BUFFER(Trials, Trial);
BUFFER(Curves, Curve);

UNIFORMS(Parameters) {
    Trials trials;
    Curves curves;
};

void main() {
    Trial trial = trials.at[thread_index()];
    curves.at[thread_index()] = bent_curve(trial.posture, trial.velocity, trial.push, trial.slope);
}
