// Which kinds of light a scene has.
#ifndef LK_KERNEL_SOURCES_H
#define LK_KERNEL_SOURCES_H

#include "kernel/data.h"

LK_FUNCTION uint32_t lk_sun_sources(const lk_params *params) {
    return params->lighting.sun_count + (params->lighting.sky_sun.count > 0);
}

LK_FUNCTION bool lk_has_source(const lk_params *params, uint32_t source) {
    switch (source) {
    case LK_SOURCE_EMITTERS:
        return params->lighting.emitter_count > 0;
    case LK_SOURCE_MINOR_LAMPS:
        return params->major_lamps > 0.0f;
    case LK_SOURCE_HOT_TEXELS:
        return params->hot_light > 0.0f;
    default:
        return params->lighting.sky_glow.count > 0;
    }
}

// Whether it has any of the first `count` sources of smooth light.
LK_FUNCTION bool lk_has_any_source(const lk_params *params, uint32_t count) {
    bool any = false;
    for (uint32_t source = 0; source < count; source++) {
        any = any || lk_has_source(params, source);
    }
    return any;
}

#endif
