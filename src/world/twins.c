#include "world/twins.h"

#include "base/jobs.h"
#include "base/sort.h"
#include "kernel/random.h"

enum {
    // Copies that are compared with each other. Bounds the work on a pile of equal triangles.
    MOST_COPIES = 8,
};

typedef struct finder {
    const lk_world *world;
    uint64_t *keys;
    uint32_t *order;
} finder;

// The key does not depend on the order of the corners. Adding zero turns -0 into 0.
static void make_keys(void *data, size_t begin, size_t end) {
    const finder *f = data;
    for (size_t i = begin; i < end; i++) {
        uint32_t key = 0;
        for (int corner = 0; corner < 3; corner++) {
            lk_vec3 p = lk_add(f->world->triangles[i].corners[corner], lk_splat(0));
            uint32_t flat = lk_hash_pair(lk_float_bits(p.x), lk_float_bits(p.y));
            key += lk_hash_pair(flat, lk_float_bits(p.z));
        }
        f->keys[i] = key;
        f->order[i] = (uint32_t)i;
    }
}

static bool are_twins(const lk_triangle *a, const lk_triangle *b) {
    for (int turn = 0; turn < 3; turn++) {
        if (lk_equal(a->corners[0], b->corners[turn]) &&
            lk_equal(a->corners[1], b->corners[(turn + 2) % 3]) &&
            lk_equal(a->corners[2], b->corners[(turn + 1) % 3])) {
            return true;
        }
    }
    return false;
}

static void pair_up(const finder *f) {
    const lk_world *world = f->world;
    for (size_t i = 1; i < lk_traced_count(world); i++) {
        for (size_t back = 1; back <= i && back < MOST_COPIES; back++) {
            if (f->keys[i - back] != f->keys[i]) {
                break;
            }
            uint32_t a = f->order[i];
            uint32_t b = f->order[i - back];
            if (are_twins(&world->triangles[a], &world->triangles[b])) {
                world->shadings[a].twin = b;
                world->shadings[b].twin = a;
            }
        }
    }
}

bool lk_find_twins(lk_context *context, lk_world *world) {
    lk_arena scratch = {0};
    finder f = {world, LK_NEW(context, &scratch, uint64_t, lk_traced_count(world)),
                LK_NEW(context, &scratch, uint32_t, lk_traced_count(world))};
    bool sorted = lk_parallel_for(context, lk_traced_count(world), 1 << 14, make_keys, &f) &&
                  lk_sort_by_key(context, f.keys, f.order, lk_traced_count(world));
    if (sorted) {
        pair_up(&f);
    }
    lk_arena_free(&scratch);
    return sorted;
}
