#include "atlas/islands.h"

#include "base/memory.h"
#include "base/sets.h"
#include "base/sort.h"

bool lk_find_islands(lk_context *context, uint64_t *keys, uint32_t triangle_count,
                     uint32_t *islands) {
    lk_arena scratch = {0};
    size_t corner_count = 3 * (size_t)triangle_count;
    uint32_t *owners = LK_NEW(context, &scratch, uint32_t, corner_count);
    for (uint32_t corner = 0; owners && corner < corner_count; corner++) {
        owners[corner] = islands[corner / 3] = corner / 3;
    }
    bool sorted = owners && lk_sort_by_key(context, keys, owners, corner_count);
    for (size_t i = 1; sorted && i < corner_count; i++) {
        if (keys[i] == keys[i - 1]) {
            lk_join_sets(islands, owners[i], owners[i - 1]);
        }
    }
    for (uint32_t triangle = 0; sorted && triangle < triangle_count; triangle++) {
        islands[triangle] = lk_find_set(islands, triangle);
    }
    lk_arena_free(&scratch);
    return sorted;
}
