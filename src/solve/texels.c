// Surveys the texels and arranges them by place, across charts and objects.
#include "base/jobs.h"
#include "base/sort.h"
#include "kernel/nodes.h"
#include "solve/morton.h"
#include "solve/solver.h"

enum {
    GRAIN = 1 << 14,
    // The most texels that share a set of guides. Small scenes take more samples for each texel, so
    // they can teach smaller regions, whose guides are sharper.
    LARGEST_REGION = 1024,
    SMALLEST_REGION = 32,
    FACINGS = 6,
};

typedef struct sorter {
    lk_solver *solver;
    uint64_t *keys;
    uint32_t *order;
    lk_texel *texels;
    lk_node *nodes;
    uint32_t *pixel_texels;
} sorter;

static void make_keys(void *data, size_t begin, size_t end) {
    const sorter *s = data;
    float texel_size = s->solver->params.texel_size;
    // An odd margin keeps floors and walls at round heights off the borders of cells.
    lk_vec3 corner = lk_sub(s->solver->world->low, lk_splat(4.2371f * texel_size));
    for (size_t i = begin; i < end; i++) {
        s->keys[i] = lk_morton_key(s->solver->nodes[i].position, corner, texel_size);
        s->order[i] = (uint32_t)i;
    }
}

static void move_texels(void *data, size_t begin, size_t end) {
    const sorter *s = data;
    for (size_t i = begin; i < end; i++) {
        s->texels[i] = s->solver->coverage->texels[s->order[i]];
        s->nodes[i] = s->solver->nodes[s->order[i]];
        s->nodes[i].parent = (uint32_t)i;
        s->pixel_texels[s->texels[i].pixel] = (uint32_t)i;
    }
}

static bool share_texels(lk_solver *solver) {
    size_t count = solver->params.texel_count;
    return lk_device_share(solver->device, LK_ARRAY_texels, solver->coverage->texels, count) &&
           lk_device_share(solver->device, LK_ARRAY_nodes, solver->nodes, count);
}

static bool sort_texels(lk_solver *solver, uint64_t *keys) {
    lk_context *context = solver->context;
    size_t count = solver->params.texel_count;
    size_t pixel_count = solver->world->pixel_count;
    sorter s = {.solver = solver, .keys = keys};
    s.order = LK_NEW(context, &solver->arena, uint32_t, count);
    s.texels = LK_NEW(context, &solver->coverage->arena, lk_texel, count);
    s.nodes = LK_NEW(context, &solver->arena, lk_node, count);
    s.pixel_texels = LK_NEW(context, &solver->arena, uint32_t, pixel_count);
    if (!lk_parallel_for(context, count, GRAIN, make_keys, &s) ||
        !lk_sort_by_key(context, keys, s.order, count)) {
        return false;
    }
    memset(s.pixel_texels, 0xff, pixel_count * sizeof *s.pixel_texels);
    lk_parallel_for(context, count, GRAIN, move_texels, &s);
    lk_release(&solver->arena, s.order);
    lk_release(&solver->arena, solver->nodes);
    lk_release(&solver->coverage->arena, solver->coverage->texels);
    solver->coverage->texels = s.texels;
    solver->nodes = s.nodes;
    solver->pixel_texels = s.pixel_texels;
    return !lk_failed(context) && share_texels(solver) &&
           lk_device_share(solver->device, LK_ARRAY_pixel_texels, s.pixel_texels, pixel_count);
}

bool lk_survey_texels(lk_solver *solver, uint64_t *keys) {
    const lk_coverage *coverage = solver->coverage;
    solver->nodes = LK_NEW(solver->context, &solver->arena, lk_node, coverage->texel_count);
    if (!solver->nodes || !share_texels(solver) ||
        !lk_device_share(solver->device, LK_ARRAY_sites, coverage->sites, coverage->site_count)) {
        return false;
    }
    solver->params.chooses_sides = !solver->effort.is_draft;
    double start = lk_now();
    bool surveyed = lk_run_on_texels(solver, LK_KERNEL_survey);
    solver->survey_seconds = lk_now() - start;
    return surveyed && lk_device_fetch(solver->device, LK_ARRAY_texels) &&
           lk_device_fetch(solver->device, LK_ARRAY_nodes) && sort_texels(solver, keys);
}

static int facing_of(uint32_t packed_normal) {
    lk_vec3 normal = lk_unpack_facing(packed_normal);
    // The slight preference keeps a wall at 45 degrees from flickering between two facings.
    lk_vec3 size = lk_mul(lk_abs(normal), lk_vec(1, 1.02f, 1.01f));
    if (size.x >= size.y && size.x >= size.z) {
        return normal.x < 0;
    }
    return size.y >= size.z ? 2 + (normal.y < 0) : 4 + (normal.z < 0);
}

// NOLINTNEXTLINE(misc-no-recursion): each level takes a bit of the key or halves the range
static void assign_regions(lk_solver *solver, const uint64_t *keys, size_t begin, size_t end,
                           uint32_t *guides, uint32_t *middles) {
    float most = lk_clamp((float)solver->params.texel_count / 256, SMALLEST_REGION, LARGEST_REGION);
    if ((float)(end - begin) > most) {
        size_t split = lk_morton_split(keys, begin, end);
        assign_regions(solver, keys, begin, split, guides, middles);
        assign_regions(solver, keys, split, end, guides, middles);
        return;
    }
    uint32_t by_facing[FACINGS] = {LK_NONE, LK_NONE, LK_NONE, LK_NONE, LK_NONE, LK_NONE};
    for (size_t i = begin; i < end; i++) {
        uint32_t *guide = &by_facing[facing_of(solver->nodes[i].normal)];
        bool is_new = *guide == LK_NONE;
        guides[i] = *guide = is_new ? solver->guide_count++ : *guide;
        if (is_new || i <= begin + (end - begin) / 2) {
            middles[*guide] = (uint32_t)i;
        }
    }
}

bool lk_assign_guides(lk_solver *solver, const uint64_t *keys) {
    size_t count = solver->params.texel_count;
    uint32_t *guides = LK_NEW(solver->context, &solver->arena, uint32_t, count);
    uint32_t *middles = LK_NEW(solver->context, &solver->arena, uint32_t, count);
    if (!guides || !middles) {
        return false;
    }
    assign_regions(solver, keys, 0, count, guides, middles);
    return lk_device_share(solver->device, LK_ARRAY_texel_guides, guides, count) &&
           lk_device_share(solver->device, LK_ARRAY_guide_texels, middles, solver->guide_count) &&
           lk_device_reserve(solver->device, LK_ARRAY_guide_counts, solver->guide_count) &&
           lk_device_reserve(solver->device, LK_ARRAY_guides, solver->guide_count);
}
