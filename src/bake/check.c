// The public check of authored UVs.
#include "atlas/charting.h"
#include "atlas/texel_size.h"
#include "bake/job.h"
#include "base/jobs.h"
#include "import/fields.h"

typedef struct owned_check {
    lk_arena arena;
    lk_uv_check check;
} owned_check;

typedef struct checker {
    lk_context *context;
    lk_scene_data scene;
    lk_atlas_options options;
    lk_arena scratch;
    lk_families families;
    uint32_t count;
    uint32_t *chosen;  // the family of each mesh's smallest instance
    lk_authored *sets; // for each of those
} checker;

static void judge_sets(void *data, size_t begin, size_t end) {
    const checker *c = data;
    for (size_t i = begin; i < end; i++) {
        const lk_family *family = &c->families.families[c->chosen[i]];
        if (family->model->settings.uv_source &&
            lk_check_resolution(c->context, &c->options, family->model)) {
            lk_cutout plan = lk_plan_cutout(&c->scene, family, c->families.scales, &c->options);
            lk_judge_cutout(c->context, &plan, &c->sets[i]);
        }
    }
}

static double size_of(const lk_family *family) {
    return lk_xyz_length(lk_axes_apply(&family->axes, (lk_xyz){1, 1, 1}));
}

// A node that asks to be unwrapped has no set to check.
static bool choose_families(checker *c) {
    c->chosen = LK_NEW(c->context, &c->scratch, uint32_t, c->families.count);
    c->sets = LK_NEW(c->context, &c->scratch, lk_authored, c->families.count);
    const lk_family *last = NULL;
    for (uint32_t i = 0; c->chosen && i < c->families.count; i++) {
        const lk_family *family = &c->families.families[i];
        if (family->model->settings.uv_mode == LK_UV_MODE_UNWRAP) {
            continue;
        }
        bool is_new = !last || last->mesh != family->mesh;
        if (is_new || size_of(family) < size_of(last)) {
            c->count += is_new;
            c->chosen[c->count - 1] = i;
            last = family;
        }
    }
    return c->chosen && c->sets;
}

static lk_uv_finding finding_for(const checker *c, lk_arena *arena, uint32_t index) {
    const lk_family *family = &c->families.families[c->chosen[index]];
    const lk_authored *set = &c->sets[index];
    uint32_t source = family->model->settings.uv_source;
    lk_uv_finding finding = {
        .name = lk_format(c->context, arena, "%s", c->scene.meshes[family->mesh].name),
        .mesh = family->mesh,
        .faults = LK_UV_MISSING,
        .text = "lightmap UVs are missing",
    };
    if (!source) {
        return finding;
    }
    char text[LK_FAULTS_SIZE];
    finding.faults = lk_describe_authored(set, text);
    finding.text = lk_format(c->context, arena, "%s", text);
    finding.set =
        source == LK_UV_SET(LK_NAMED_UV_SET)
            ? "LightMapUV"
            : lk_format(c->context, arena, "%s", lk_name_uv_set(source - LK_UV_SET(0)).text);
    finding.charts = set->chart_count;
    finding.width = (uint32_t)lk_lesser(ceil(set->square.x), UINT32_MAX);
    finding.height = (uint32_t)lk_lesser(ceil(set->square.y), UINT32_MAX);
    finding.overlapping = set->overlapping;
    finding.stretched = set->stretched;
    finding.gap = set->gap;
    return finding;
}

static bool check_scene(checker *c, const lk_scene *scene, lk_bake_desc desc, owned_check *owned) {
    desc.uv_mode = LK_UV_MODE_AUTO;
    if (!lk_decode_scene(c->context, scene, &desc, &c->scene)) {
        return false;
    }
    if (desc.texel_size == 0) {
        lk_thin_vast_surfaces(&c->scene, lk_max_atlas_size_of(&desc));
    }
    c->options = lk_atlas_options_for(&desc, &c->scene);
    if (!lk_find_families(c->context, &c->scratch, &c->scene, false, &c->families) ||
        !choose_families(c) || !lk_parallel_for(c->context, c->count, 1, judge_sets, c)) {
        return false;
    }
    lk_uv_finding *findings = LK_NEW(c->context, &owned->arena, lk_uv_finding, c->count);
    for (uint32_t i = 0; findings && i < c->count; i++) {
        findings[i] = finding_for(c, &owned->arena, i);
    }
    lk_uv_check *check = &owned->check;
    *check = (lk_uv_check){c->options.texel_size, .finding_count = c->count, .findings = findings};
    return lk_copy_warnings(c->context, &owned->arena, &check->warnings, &check->warning_count);
}

lk_uv_check *lk_check_uvs(const lk_scene *scene, const lk_bake_desc *desc, lk_error *error) {
    lk_bake_desc wanted = desc ? *desc : (lk_bake_desc){0};
    lk_context context = {.threads = (int)wanted.threads};
    owned_check *owned = NULL;
    if (lk_require(&context, scene, "scene") && lk_check_bake_desc(&context, &wanted)) {
        owned = lk_new_handle(&context, sizeof(owned_check));
    }
    checker c = {.context = &context};
    bool checked = owned && check_scene(&c, scene, wanted, owned);
    lk_arena_free(&c.scene.arena);
    lk_arena_free(&c.scratch);
    lk_finish_call(&context, error);
    if (!checked) {
        lk_free_handle(owned);
        return NULL;
    }
    return &owned->check;
}

void lk_uv_check_free(lk_uv_check *check) {
    if (check) {
        lk_free_handle((char *)check - offsetof(owned_check, check));
    }
}
