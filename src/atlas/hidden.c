// The host's side of kernel/hiding.h. It always runs on the CPU, so that UVs do not depend on the
// device that bakes.
#include "atlas/charting.h"

#include "base/jobs.h"
#include "device/device.h"
#include "kernel/surface.h"

// Triangles move outwards by this share of a texel and of their coordinates. They also grow in
// their plane, or that would open their convex edges.
static const float SWELL_IN_TEXELS = 2e-3f;
static const float SWELL_BY_EXTENT = 2e-6f;
static const float MOST_GROWTH = 0.05f;

enum {
    GRAIN = 1 << 14,
    MOST_GLOWING_BEACONS = 1024,
};

typedef struct search {
    lk_context *context;
    const lk_charting *charting;
    lk_arena scratch;
    lk_device *device;
    uint32_t *first_charts; // for each cutout, in `sightings`
    uint32_t chart_count;
    uint32_t *sightings;

    lk_world world;
    lk_suspect *suspects;
} search;

static void swell(lk_triangle *triangle, float texel_size) {
    lk_vec3 *c = triangle->corners;
    float sides[3] = {lk_length(lk_sub(c[2], c[1])), lk_length(lk_sub(c[2], c[0])),
                      lk_length(lk_sub(c[1], c[0]))};
    float perimeter = sides[0] + sides[1] + sides[2];
    lk_vec3 incentre = lk_interpolate(c[0], c[1], c[2], sides[1] / perimeter, sides[2] / perimeter);
    lk_vec3 area = lk_cross(lk_sub(c[1], c[0]), lk_sub(c[2], c[0]));
    float distance = SWELL_IN_TEXELS * texel_size + SWELL_BY_EXTENT * lk_largest(lk_abs(incentre));
    float growth = lk_min(2 * distance * perimeter / lk_length(area), MOST_GROWTH);
    lk_vec3 shift = lk_scale(lk_normalize(area), distance);
    for (int corner = 0; corner < 3; corner++) {
        c[corner] = lk_add(c[corner], lk_add_scaled(shift, lk_sub(c[corner], incentre), growth));
    }
}

static void prepare_triangles(void *data, size_t begin, size_t end) {
    const search *s = data;
    for (size_t i = begin; i < end; i++) {
        swell(&s->world.triangles[i], s->world.texel_size);
        lk_provenance from = s->world.provenances[i];
        uint32_t number = s->charting->instance_cutouts[from.instance];
        const lk_charts *charts =
            number == LK_NO_CHART ? NULL : &s->charting->cutouts[number].charts;
        uint32_t chart = charts && charts->count > 0 ? charts->numbers[from.triangle] : LK_NO_CHART;
        s->suspects[i] = (lk_suspect){
            chart == LK_NO_CHART ? LK_NONE : s->first_charts[number] + chart, from.instance};
    }
}

static bool glows(const lk_data *data, uint32_t triangle) {
    return lk_material_of(data, triangle)->flags & LK_MATERIAL_EMISSIVE;
}

// Every light, and points just off some of the emissive triangles.
static uint32_t place_beacons(const search *s, lk_beacon *beacons) {
    const lk_scene_data *scene = s->charting->scene;
    uint32_t count = 0;
    for (const lk_scene_light *light = scene->lights; count < scene->light_count; light++) {
        const float *way = light->direction;
        bool is_sun = light->kind == LK_SCENE_SUN;
        lk_vec3 place =
            is_sun ? lk_vec(-way[0], -way[1], -way[2]) : lk_world_point(&s->world, light->position);
        beacons[count++] = (lk_beacon){place, is_sun, false};
    }
    lk_data data = lk_world_data(&s->world);
    uint32_t glowing = 0;
    for (uint32_t i = 0; i < s->world.triangle_count; i++) {
        glowing += glows(&data, i);
    }
    uint32_t stride = glowing / MOST_GLOWING_BEACONS + 1;
    for (uint32_t i = 0, seen = 0; seen < glowing; i++) {
        if (glows(&data, i) && seen++ % stride == 0) {
            lk_vec3 middle = lk_position_at(&data, i, 1.0f / 3, 1.0f / 3);
            lk_vec3 face = lk_normalize(lk_area_vector(&data, i));
            beacons[count++].place = lk_add_scaled(middle, face, 0.01f * s->world.texel_size);
        }
    }
    return count;
}

// Leaves the device with only those that stand where hidden faces could be.
static bool share_beacons(search *s, lk_params *params) {
    size_t most = (size_t)s->charting->scene->light_count + MOST_GLOWING_BEACONS;
    lk_beacon *beacons = LK_NEW(s->context, &s->world.arena, lk_beacon, most);
    uint32_t count = beacons ? place_beacons(s, beacons) : 0;
    lk_span span = s->context->span;
    s->context->span.end = span.start;
    bool vetted = beacons && lk_device_share(s->device, LK_ARRAY_beacons, beacons, count) &&
                  lk_device_run(s->device, LK_KERNEL_vet_beacon, params, 0, count);
    s->context->span = span;
    for (uint32_t i = 0; vetted && i < count; i++) {
        beacons[params->beacon_count] = beacons[i];
        params->beacon_count += beacons[i].is_in;
    }
    return vetted;
}

static bool search_level(search *s, uint32_t lod) {
    lk_layout sizes = {.texel_size = s->charting->options.texel_size};
    lk_world_options options = {LK_WORLD_TO_SEARCH, lod, true};
    if (!lk_build_world(s->context, s->charting->scene, &sizes, options, &s->world)) {
        return false;
    }
    uint32_t count = s->world.triangle_count;
    s->suspects = LK_NEW(s->context, &s->world.arena, lk_suspect, count);
    lk_params params = lk_world_params(&s->world);
    return lk_parallel_for(s->context, count, GRAIN, prepare_triangles, s) &&
           lk_device_load_world(s->device, &s->world) &&
           lk_device_share(s->device, LK_ARRAY_suspects, s->suspects, count) &&
           share_beacons(s, &params) &&
           lk_device_run(s->device, LK_KERNEL_search, &params, 0, count);
}

static bool start_search(search *s) {
    const lk_charting *c = s->charting;
    s->first_charts = LK_NEW(s->context, &s->scratch, uint32_t, c->families.count);
    for (uint32_t i = 0; s->first_charts && i < c->families.count; i++) {
        s->first_charts[i] = s->chart_count;
        s->chart_count += c->cutouts[i].charts.count;
    }
    s->sightings = LK_NEW(s->context, &s->scratch, uint32_t, s->chart_count);
    s->device = s->sightings && s->chart_count > 0 ? lk_device_open(s->context, "cpu") : NULL;
    return s->device &&
           lk_device_share(s->device, LK_ARRAY_sightings, s->sightings, s->chart_count);
}

bool lk_find_hidden_charts(lk_context *context, lk_charting *charting) {
    search s = {.context = context, .charting = charting};
    uint32_t lod_count = lk_lod_count(charting->scene);
    lk_span whole = context->span;
    bool searched = start_search(&s);
    for (uint32_t lod = 0; searched && lod < lod_count; lod++) {
        context->span = lk_subspan(whole, (double)lod / lod_count, (lod + 1.0) / lod_count);
        searched = search_level(&s, lod);
        lk_arena_free(&s.world.arena);
    }
    context->span = whole;
    uint32_t showing = 0;
    for (uint32_t i = 0; searched && i < s.chart_count; i++) {
        showing += s.sightings[i] > 0;
    }
    // Where all that is to be baked is hidden, it was meant to be seen somehow.
    for (uint32_t i = 0; showing > 0 && i < charting->families.count; i++) {
        const lk_charts *charts = &charting->cutouts[i].charts;
        for (uint32_t chart = 0; chart < charts->count; chart++) {
            charts->charts[chart].hidden = s.sightings[s.first_charts[i] + chart] == 0;
        }
    }
    if (s.device) {
        lk_device_close(s.device);
    }
    lk_arena_free(&s.scratch);
    return !lk_failed(context);
}
