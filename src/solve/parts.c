#include "solve/parts.h"

#include "kernel/surface.h"

#include <stdlib.h>

enum {
    // In texels on each side of a cut. Beyond the fade, a part has the neighbours that its
    // filters and repairs need.
    FADE = 4,
    OVERLAP = 8,
    POLL_SIZE = 4096, // the texels that a cut is chosen from
};

// The driver, the kernels' stacks and the user's desktop need the rest.
static const double USABLE_MEMORY = 0.75;

typedef struct divider {
    lk_context *context;
    const lk_coverage *coverage;
    lk_data world;
    float texel_size;
    uint32_t capacity;
    bool retreated;
    lk_part_fn visit;
    void *data;
    lk_arena arena;
} divider;

typedef struct cut {
    int axis;
    float place;
    uint32_t lows, highs; // the polled texels that each side needs
} cut;

uint32_t lk_part_capacity(lk_device_memory memory, uint32_t pixel_count) {
    const size_t node = sizeof(lk_node) + sizeof(lk_estimate) + sizeof(lk_denoised);
    const size_t links = LK_LINKS * sizeof(uint32_t);
    const size_t cluster = node + sizeof(lk_cluster) + links + sizeof(uint32_t);
    const size_t guides = 128; // with their sights; a region has hundreds of texels
    const size_t texel = node + sizeof(lk_texel) + LK_MAX_SITES * sizeof(lk_site) +
                         sizeof(lk_estimate) + sizeof(lk_prediction) + 3 * sizeof(uint32_t) +
                         guides + 2 * (sizeof(lk_chore) + sizeof(lk_yield)) +
                         (LK_LEVELS - 1) * cluster;
    const size_t pixel_array = (size_t)pixel_count * sizeof(uint32_t);
    double room = USABLE_MEMORY * (double)memory.total - (double)(memory.used + 2 * pixel_array);
    double by_largest = (double)memory.largest_array / (double)((LK_LEVELS - 1) * links);
    // Nodes are numbered in 32 bits, and each level can have as many as there are texels.
    double most = fmin(fmin(room / (double)texel, by_largest), UINT32_MAX / (LK_LEVELS + 1.0));
    return pixel_array <= memory.largest_array ? (uint32_t)fmax(most, 0) : 0;
}

// In texels.
static float coordinate_of(const divider *d, lk_member member, int axis) {
    lk_site site = d->coverage->sites[d->coverage->texels[member.texel].first_site];
    lk_vec3 position = lk_position_at(&d->world, site.triangle, site.u, site.v);
    const float coordinates[3] = {position.x, position.y, position.z};
    return coordinates[axis] / d->texel_size;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Leaves about `share` of the part on the low side.
static cut cut_across(const divider *d, const lk_part *part, int axis, double share) {
    float coordinates[POLL_SIZE];
    for (uint64_t i = 0; i < POLL_SIZE; i++) {
        coordinates[i] = coordinate_of(d, part->members[i * part->count / POLL_SIZE], axis);
    }
    qsort(coordinates, POLL_SIZE, sizeof *coordinates, compare_floats);
    cut c = {axis, coordinates[(size_t)(share * POLL_SIZE)], 0, 0};
    for (size_t i = 0; i < POLL_SIZE; i++) {
        c.lows += coordinates[i] - c.place < OVERLAP;
        c.highs += coordinates[i] - c.place > -OVERLAP;
    }
    return c;
}

// Each side is to become a whole number of parts, with room for their overlap.
static cut choose_cut(const divider *d, const lk_part *part) {
    double parts = ceil(1.1 * part->count / d->capacity);
    cut best = {.lows = POLL_SIZE, .highs = POLL_SIZE};
    for (int axis = 0; axis < 3; axis++) {
        cut c = cut_across(d, part, axis, floor(parts / 2) / parts);
        best = c.lows + c.highs < best.lows + best.highs ? c : best;
    }
    return best;
}

// Leaves the low side in `low`, and moves the high side to `high`, which has room for it all.
static void split_members(const divider *d, cut c, lk_part *low, lk_part *high) {
    uint32_t count = low->count;
    low->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        lk_member member = low->members[i];
        float beyond = coordinate_of(d, member, c.axis) - c.place;
        float high_weight = member.weight * lk_clamp(0.5f + beyond / (2 * FADE), 0, 1);
        if (beyond < OVERLAP) {
            low->members[low->count++] = (lk_member){member.texel, member.weight - high_weight};
        }
        if (beyond > -OVERLAP) {
            high->members[high->count++] = (lk_member){member.texel, high_weight};
        }
    }
}

static bool trim_members(divider *d, lk_part *part) {
    part->members = lk_resize(d->context, &d->arena, part->members, part->count, sizeof(lk_member));
    return part->members != NULL;
}

// OpenCL cannot say how much of a GPU's memory other programs hold. It shows when a part fails.
static bool retreat(divider *d, const lk_part *failed) {
    if (d->context->error.status != LK_ERROR_MEMORY || failed->count < 2 * LK_SMALLEST_PART) {
        return false;
    }
    lk_forget_failure(d->context);
    d->capacity = failed->count / 3 * 2;
    d->retreated = true;
    return true;
}

// Releases the part's members.
// NOLINTNEXTLINE(misc-no-recursion): each level is about a tenth smaller, or more
static bool divide(divider *d, lk_part part) {
    if (part.count <= d->capacity) {
        bool visited = d->visit(d->data, &part);
        if (visited || !retreat(d, &part)) {
            lk_release(&d->arena, part.members);
            return visited;
        }
    }
    cut c = choose_cut(d, &part);
    if (fmax(c.lows, c.highs) > 0.9 * POLL_SIZE) {
        // The texels lie in one heap, which no cut would shrink. There may be memory for it anyway.
        bool visited = d->visit(d->data, &part);
        lk_release(&d->arena, part.members);
        return visited;
    }
    lk_part low = part;
    lk_part high = {.members = LK_NEW(d->context, &d->arena, lk_member, part.count)};
    if (!high.members) {
        return false;
    }
    split_members(d, c, &low, &high);
    double low_share = low.count / ((double)low.count + high.count);
    low.span = lk_subspan(part.span, 0, low_share);
    high.span = lk_subspan(part.span, low_share, 1);
    return trim_members(d, &low) && trim_members(d, &high) && divide(d, low) && divide(d, high);
}

bool lk_visit_parts(lk_context *context, const lk_world *world, const lk_coverage *coverage,
                    uint32_t capacity, lk_part_fn visit, void *data) {
    divider d = {.context = context,
                 .coverage = coverage,
                 .world = lk_world_data(world),
                 .texel_size = world->texel_size,
                 .capacity = capacity,
                 .visit = visit,
                 .data = data};
    lk_part whole = {
        LK_NEW(context, &d.arena, lk_member, coverage->texel_count), coverage->texel_count, {0, 1}};
    for (uint32_t i = 0; whole.members && i < whole.count; i++) {
        whole.members[i] = (lk_member){i, 1};
    }
    bool visited = whole.members && divide(&d, whole);
    if (visited && d.retreated) {
        lk_warn(context,
                "the solver ran out of memory, and went on with parts of %u texels; "
                "set part_texels to that or less for a result that can be repeated exactly",
                d.capacity);
    }
    lk_arena_free(&d.arena);
    return visited;
}

bool lk_cover_part(lk_context *context, const lk_coverage *whole, const lk_part *part,
                   lk_coverage *coverage) {
    *coverage = (lk_coverage){.texel_count = part->count};
    coverage->texels = LK_NEW(context, &coverage->arena, lk_texel, part->count);
    for (uint32_t i = 0; coverage->texels && i < part->count; i++) {
        coverage->texels[i] = whole->texels[part->members[i].texel];
        coverage->texels[i].first_site = coverage->site_count;
        coverage->site_count += coverage->texels[i].site_count;
    }
    coverage->sites = LK_NEW(context, &coverage->arena, lk_site, coverage->site_count);
    if (!coverage->texels || !coverage->sites) {
        return false;
    }
    lk_site *next = coverage->sites;
    for (uint32_t i = 0; i < part->count; i++) {
        lk_texel texel = whole->texels[part->members[i].texel];
        for (uint32_t site = 0; site < texel.site_count; site++) {
            *next++ = whole->sites[texel.first_site + site];
        }
    }
    return true;
}
