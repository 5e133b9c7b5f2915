#include "support/layout_trial.h"

#include <stdlib.h>
#include <string.h>

int start_trial(void **state) {
    *state = calloc(1, sizeof(layout_trial));
    return *state ? 0 : -1;
}

int end_trial(void **state) {
    clear_trial(*state);
    free(*state);
    return 0;
}

void clear_trial(layout_trial *trial) {
    lk_arena_free(&trial->shop.scene.arena);
    lk_arena_free(&trial->layout.arena);
    memset(trial, 0, sizeof *trial);
}

void lay_out(layout_trial *trial, float texel_size, uint32_t max_atlas_size) {
    if (trial->shop.scene.instance_count == 0) {
        add_scaled_instance(&trial->shop, 1, 1, 1);
    }
    lk_arena_free(&trial->layout.arena);
    lk_atlas_options options = trial->options;
    options.texel_size = texel_size;
    options.max_atlas_size = max_atlas_size;
    if (!lk_make_layout(&trial->shop.context, &trial->shop.scene, &options, &trial->layout)) {
        fail_msg("%s", trial->shop.context.error.message);
    }
    trial->audit =
        audit_layout(&trial->shop.scene, &trial->layout, options.gutter ? options.gutter : 2);
    assert_int_equal(trial->audit.malformed, 0);
    assert_int_equal(trial->audit.flipped, 0);
    assert_int_equal(trial->audit.overlaps, 0);
    assert_int_equal(trial->audit.crowded, 0);
    for (uint32_t i = 0; i < trial->layout.atlas_count; i++) {
        assert_in_range(trial->layout.atlases[i].width, 8, max_atlas_size);
        assert_in_range(trial->layout.atlases[i].height, 8, max_atlas_size);
    }
}
