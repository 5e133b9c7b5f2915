#include "store/reindex.h"

#include <string.h>
#include <xxhash.h>

// A hash table of the further copies, with linear probing. A slot holds a vertex number, and 0
// when empty, which is never a further copy's number.
typedef struct copy_table {
    uint32_t *slots;
    size_t size;
} copy_table;

static uint32_t source_vertex(const lk_mapped_triangles *mapped, size_t corner) {
    size_t triangle = mapped->triangles[corner / 3] - mapped->primitive->first_triangle;
    return mapped->primitive->indices[3 * triangle + corner % 3];
}

static uint32_t add_vertex(lk_reindexed *result, uint32_t source, const float *uv) {
    size_t vertex = result->vertex_count++;
    result->sources[vertex] = source;
    memcpy(&result->uvs[2 * vertex], uv, 2 * sizeof *uv);
    return (uint32_t)vertex;
}

static bool is_vertex(const lk_reindexed *result, size_t vertex, uint32_t source, const float *uv) {
    return result->sources[vertex] == source && result->uvs[2 * vertex] == uv[0] &&
           result->uvs[2 * vertex + 1] == uv[1];
}

// Adds each used source vertex with its first corner's UV, and notes its new number.
static void add_first_copies(const lk_mapped_triangles *mapped, uint32_t *first_copies,
                             lk_reindexed *result) {
    uint32_t *first_corners = first_copies; // plus 1, and 0 if unused
    for (uint32_t corner = 3 * mapped->count; corner-- > 0;) {
        first_corners[source_vertex(mapped, corner)] = corner + 1;
    }
    for (uint32_t source = 0; source < mapped->primitive->vertex_count; source++) {
        size_t corner = first_corners[source];
        if (corner) {
            first_copies[source] = add_vertex(result, source, &mapped->uvs[2 * (corner - 1)]);
        }
    }
}

static uint32_t find_further_copy(copy_table table, lk_reindexed *result, uint32_t source,
                                  const float *uv) {
    size_t slot = XXH3_64bits_withSeed(uv, 2 * sizeof *uv, source) % table.size;
    while (table.slots[slot] && !is_vertex(result, table.slots[slot], source, uv)) {
        slot = (slot + 1) % table.size;
    }
    if (!table.slots[slot]) {
        table.slots[slot] = add_vertex(result, source, uv);
    }
    return table.slots[slot];
}

bool lk_reindex(lk_context *context, lk_arena *arena, const lk_mapped_triangles *mapped,
                lk_reindexed *result) {
    size_t corners = 3 * (size_t)mapped->count;
    *result = (lk_reindexed){
        .sources = LK_NEW(context, arena, uint32_t, corners),
        .uvs = LK_NEW(context, arena, float, 2 * corners),
        .indices = LK_NEW(context, arena, uint32_t, corners),
    };
    uint32_t *first_copies = LK_NEW(context, arena, uint32_t, mapped->primitive->vertex_count);
    copy_table table = {LK_NEW(context, arena, uint32_t, 2 * corners), 2 * corners};
    if (!result->sources || !result->uvs || !result->indices || !first_copies || !table.slots) {
        return false;
    }
    add_first_copies(mapped, first_copies, result);
    for (size_t corner = 0; corner < corners; corner++) {
        uint32_t source = source_vertex(mapped, corner);
        const float *uv = &mapped->uvs[2 * corner];
        result->indices[corner] = is_vertex(result, first_copies[source], source, uv)
                                      ? first_copies[source]
                                      : find_further_copy(table, result, source, uv);
    }
    lk_release(arena, first_copies);
    lk_release(arena, table.slots);
    return true;
}
