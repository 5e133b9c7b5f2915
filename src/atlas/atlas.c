// The way in: checks the options, and finds the texel size that a budget allows.
#include "atlas/bracket.h"
#include "atlas/charting.h"

static const double PACKING_SHARE = 0.2; // of the progress
static const double BUDGET_AIM = 0.99;

// The factors by which a budget may change the texel size.
static const double MOST_REFINEMENT = 1e3;
static const double LEAST_REFINEMENT = 1e-4;

static bool check_options(lk_context *context, const lk_atlas_options *options) {
    if (!(options->texel_size > 0 && isfinite(options->texel_size))) {
        return lk_fail(context, LK_ERROR_ARGUMENT, "the texel size must be above 0, not %g",
                       options->texel_size);
    }
    if (options->max_atlas_size < LK_MIN_ATLAS_SIZE ||
        options->max_atlas_size > LK_MAX_ATLAS_SIZE) {
        return lk_fail(context, LK_ERROR_ARGUMENT,
                       "the largest atlas size must be from %d to %d, not %u", LK_MIN_ATLAS_SIZE,
                       LK_MAX_ATLAS_SIZE, options->max_atlas_size);
    }
    return true;
}

static lk_atlas_options settle_options(const lk_atlas_options *given) {
    lk_atlas_options options = *given;
    options.gutter = given->gutter ? given->gutter : LK_DEFAULT_GUTTER;
    options.max_atlas_size -= given->max_atlas_size % LK_ATLAS_STEP;
    while (options.power_of_two && (options.max_atlas_size & (options.max_atlas_size - 1))) {
        options.max_atlas_size &= options.max_atlas_size - 1;
    }
    return options;
}

static lk_charting *chart_and_pack(lk_context *context, const lk_scene_data *scene,
                                   const lk_atlas_options *options, lk_layout *layout) {
    lk_span whole = context->span;
    context->span = lk_subspan(whole, 0, 1 - PACKING_SHARE);
    lk_charting *charting = lk_make_charting(context, scene, options);
    context->span = lk_subspan(whole, 1 - PACKING_SHARE, 1);
    if (charting && !lk_lay_out(context, charting, layout)) {
        lk_free_charting(charting);
        charting = NULL;
    }
    context->span = whole;
    return charting;
}

typedef struct trial {
    double scale, pixels;
} trial;

// Texels go with the square of the scale, or less where gutters take most of them.
static double guess_scale(trial now, trial before, double budget) {
    double power = 2;
    if (before.scale > 0 && before.scale != now.scale) {
        power = log(now.pixels / before.pixels) / log(now.scale / before.scale);
    }
    return now.scale *
           pow(BUDGET_AIM * budget / now.pixels, 1 / lk_lesser(lk_greater(power, 0.3), 2));
}

// Once every chart is down to one texel, a larger texel size saves nothing.
static bool has_stalled(trial now, trial smallest) {
    return now.scale < smallest.scale / 4 && now.pixels >= smallest.pixels;
}

// A size at which the surfaces alone pass the budget is not worth a try.
static double first_texel_size(const lk_scene_data *scene, const lk_atlas_options *options) {
    double filling = sqrt(lk_lightmapped_area(scene) / options->texel_budget);
    return options->spends_budget && filling > 0 ? filling
                                                 : lk_greater(options->texel_size, filling);
}

static lk_charting *fit_budget(lk_context *context, const lk_scene_data *scene,
                               lk_atlas_options options, lk_layout *layout) {
    double first_size = first_texel_size(scene, &options);
    double finest = options.spends_budget ? MOST_REFINEMENT : first_size / options.texel_size;
    lk_bracket search = lk_start_bracket(finest, LEAST_REFINEMENT);
    lk_span left = context->span;
    trial smallest = {0};
    for (trial before = {0};;) {
        context->span = lk_subspan(left, 0, 0.3);
        left.start = context->span.end;
        options.texel_size = (float)(first_size / search.next);
        lk_charting *charting = chart_and_pack(context, scene, &options, layout);
        if (!charting) {
            return NULL;
        }
        trial now = {search.next, layout->pixel_count};
        bool fits = layout->pixel_count <= options.texel_budget;
        bool hopeless = search.fitting == 0 && !fits && has_stalled(now, smallest);
        if (!hopeless &&
            lk_narrow_bracket(&search, fits, guess_scale(now, before, options.texel_budget))) {
            lk_free_charting(charting);
            smallest = now.pixels < smallest.pixels || smallest.scale == 0 ? now : smallest;
            before = now;
        } else if (fits) {
            return charting;
        } else {
            lk_free_charting(charting);
            lk_fail(context, LK_ERROR_INPUT,
                    "a budget of %u texels is too small: at any texel size, the charts and their "
                    "gutters need about %u",
                    options.texel_budget, layout->pixel_count);
            return NULL;
        }
    }
}

lk_charting *lk_chart_scene(lk_context *context, const lk_scene_data *scene,
                            const lk_atlas_options *options, lk_layout *layout) {
    *layout = (lk_layout){0};
    if (!check_options(context, options)) {
        return NULL;
    }
    lk_atlas_options settled = settle_options(options);
    lk_span whole = context->span;
    lk_charting *charting = options->texel_budget
                                ? fit_budget(context, scene, settled, layout)
                                : chart_and_pack(context, scene, &settled, layout);
    context->span = whole;
    if (charting) {
        lk_warn_of_charts(context, charting);
    }
    return charting;
}

bool lk_make_layout(lk_context *context, const lk_scene_data *scene,
                    const lk_atlas_options *options, lk_layout *layout) {
    lk_charting *charting = lk_chart_scene(context, scene, options, layout);
    bool made = charting != NULL;
    lk_free_charting(charting);
    return made;
}
