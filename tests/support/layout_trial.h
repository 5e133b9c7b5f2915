// A cmocka fixture: a scene under construction, its layout and the audit of that.
#ifndef TESTS_SUPPORT_LAYOUT_TRIAL_H
#define TESTS_SUPPORT_LAYOUT_TRIAL_H

#include "atlas/atlas.h"
#include "support/check.h"
#include "support/layout_audit.h"
#include "support/model_shop.h"

typedef struct layout_trial {
    model_shop shop;
    lk_atlas_options options; // for all but the two sizes
    lk_layout layout;
    layout_audit audit;
} layout_trial;

int start_trial(void **state);
int end_trial(void **state);
#define LAYOUT_TEST(test) cmocka_unit_test_setup_teardown(test, start_trial, end_trial)

// Empties the scene, the options and the layout.
void clear_trial(layout_trial *trial);

// Makes and audits the layout, and fails on any fault. Gives a scene without instances one.
void lay_out(layout_trial *trial, float texel_size, uint32_t max_atlas_size);

#endif
