// All that lights the air: sun, moon and the glow of the night sky. Radiances are in cd/m2.
#ifndef SKY_SOURCES
#define SKY_SOURCES

#include "sky/daylight.glsl"
#include "sky/march.glsl"

// Airglow, faint stars and far towns, as a radiance that falls on the air from every side.
const vec4 NIGHT_GLOW = vec4(1.5, 1.4, 1.25, 1.1) * 3e-3;

vec4 light_added_by(Luminary source, AirStep here, vec3 direction) {
    return source.lux * (scattered_once(here, direction, source.direction)
                         + scattered_again(here, direction, source.direction));
}

vec4 light_added(AirStep here, vec3 direction) {
    vec4 sum = NIGHT_GLOW * scattered_evenly(here) + light_added_by(sky.true_sun, here, direction);
    if (sky.moon.lux.x > 0.0) {
        sum += light_added_by(sky.moon, here, direction);
    }
    return sum;
}

#endif
