#include "support/layout_audit.h"

#include "support/check.h"

#include <math.h>
#include <stdlib.h>

enum {
    DENSITY_BINS = 4000, // a thousandth each
};

// In texels. The rounding of UVs to floats decides the shape of thinner triangles.
static const double ROUNDING_HEIGHT = 2e-3;

typedef struct texel {
    uint32_t chart; // from 1
    uint16_t points;
    float face[3], position[3];
} texel;

typedef struct triangle {
    double world[3][3], flat[3][2];
    double face[3], area, flat_area;
    uint32_t chart;
} triangle;

typedef struct auditor {
    const lk_scene_data *scene;
    const lk_layout *layout;
    uint32_t gutter;
    layout_audit result;
    texel *texels;
    double area, area_by_density[DENSITY_BINS];
} auditor;

static double distance(const double *a, const double *b, int axes) {
    double sum = 0;
    for (int axis = 0; axis < axes; axis++) {
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    }
    return sqrt(sum);
}

// Twice the area between the edge opposite a corner and a point.
static double weight_of(const triangle *t, int corner, double x, double y) {
    const double *a = t->flat[(corner + 1) % 3];
    const double *b = t->flat[(corner + 2) % 3];
    return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

// For a texel within the triangle's bounds: no edge has the whole texel on its outer side.
static bool covers(const triangle *t, double x, double y) {
    for (int corner = 0; corner < 3; corner++) {
        double most = -INFINITY;
        for (int i = 0; i < 4; i++) {
            double weight = weight_of(t, corner, x + (i & 1), y + (i >> 1));
            most = fmax(most, t->flat_area > 0 ? weight : -weight);
        }
        if (most <= 0) {
            return false;
        }
    }
    return true;
}

static void compare_surfaces(auditor *a, const triangle *t, texel *at, const double weights[3]) {
    double cosine = 0;
    double position[3] = {0};
    double earlier[3];
    for (int axis = 0; axis < 3; axis++) {
        for (int corner = 0; corner < 3; corner++) {
            position[axis] += t->world[corner][axis] * weights[corner] / (2 * t->flat_area);
        }
        if (at->points == 0) {
            at->face[axis] = (float)t->face[axis];
            at->position[axis] = (float)position[axis];
        }
        cosine += at->face[axis] * t->face[axis];
        earlier[axis] = at->position[axis];
    }
    a->result.widest_angle = fmax(a->result.widest_angle, acos(fmin(cosine, 1)) * 90 / acos(0));
    a->result.widest_spread = fmax(a->result.widest_spread, distance(position, earlier, 3));
}

static void sample_texel(auditor *a, const triangle *t, texel *at, double x, double y) {
    for (int point = 0; point < 16; point++) {
        double weights[3];
        bool inside = true;
        for (int corner = 0; inside && corner < 3; corner++) {
            weights[corner] = weight_of(t, corner, x + 0.1137 + 0.25 * (point & 3),
                                        y + 0.1419 + 0.25 * (point >> 2));
            double edge = distance(t->flat[(corner + 1) % 3], t->flat[(corner + 2) % 3], 2);
            inside = weights[corner] > ROUNDING_HEIGHT / 4 * edge;
        }
        if (inside) {
            compare_surfaces(a, t, at, weights);
            a->result.overlaps += at->points >> point & 1;
            at->points |= (uint16_t)(1 << point);
        }
    }
}

static void draw(auditor *a, const triangle *t, const lk_layout_atlas *atlas) {
    double low[2];
    double high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = fmin(fmin(t->flat[0][axis], t->flat[1][axis]), t->flat[2][axis]);
        high[axis] = fmax(fmax(t->flat[0][axis], t->flat[1][axis]), t->flat[2][axis]);
    }
    double border = a->gutter - 1e-3;
    if (!(low[0] >= border && high[0] <= atlas->width - border && low[1] >= border &&
          high[1] <= atlas->height - border)) {
        a->result.crowded++;
        return;
    }
    for (size_t y = (size_t)low[1]; (double)y < high[1]; y++) {
        for (size_t x = (size_t)low[0]; (double)x < high[0]; x++) {
            texel *at = &a->texels[atlas->first_pixel + y * atlas->width + x];
            if (covers(t, (double)x, (double)y)) {
                a->result.covered_texels += at->chart == 0;
                a->result.crowded += at->chart != 0 && at->chart != t->chart;
                at->chart = t->chart;
                sample_texel(a, t, at, (double)x, (double)y);
            }
        }
    }
}

static void measure(auditor *a, const triangle *t) {
    double least = INFINITY;
    double most = 0;
    double longest = 0;
    for (int corner = 0; corner < 3; corner++) {
        double length = distance(t->world[corner], t->world[(corner + 1) % 3], 3);
        double scale = distance(t->flat[corner], t->flat[(corner + 1) % 3], 2) / length;
        least = fmin(least, scale);
        most = fmax(most, scale);
        longest = fmax(longest, length);
    }
    if (t->area <= 8 * ROUNDING_HEIGHT * longest) {
        return;
    }
    double density = sqrt(fabs(t->flat_area) / t->area);
    layout_audit *result = &a->result;
    result->flipped += !(t->flat_area > 0);
    result->worst_skew = fmax(result->worst_skew, most / least);
    result->least_density = fmin(result->least_density, density);
    result->most_density = fmax(result->most_density, density);
    result->evenly_dense += fabs(density * density - 1) <= 0.25 ? t->area : 0;
    a->area_by_density[(int)fmin(density * 1000 + 0.5, DENSITY_BINS - 1)] += t->area;
    a->area += t->area;
}

// In texels from the instance's origin.
static void place_in_world(const auditor *a, const lk_scene_instance *instance, uint32_t number,
                           triangle *t) {
    const lk_scene_primitive *primitive = a->scene->meshes[instance->mesh].primitives;
    while (number >= primitive->first_triangle + primitive->triangle_count) {
        primitive++;
    }
    const uint32_t *indices = &primitive->indices[3 * (size_t)(number - primitive->first_triangle)];
    for (int corner = 0; corner < 3; corner++) {
        const float *p = &primitive->positions[3 * (size_t)indices[corner]];
        for (int axis = 0; axis < 3; axis++) {
            const double *row = instance->matrix[axis];
            t->world[corner][axis] =
                (row[0] * p[0] + row[1] * p[1] + row[2] * p[2]) / a->layout->texel_size;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3;
        int v = (axis + 2) % 3;
        t->face[axis] = (t->world[1][u] - t->world[0][u]) * (t->world[2][v] - t->world[0][v]) -
                        (t->world[1][v] - t->world[0][v]) * (t->world[2][u] - t->world[0][u]);
    }
    t->area = distance(t->face, (double[3]){0}, 3) / 2;
    for (int axis = 0; axis < 3; axis++) {
        t->face[axis] /= 2 * t->area;
    }
}

static void audit_placement(auditor *a, const lk_layout_placement *placement, uint8_t *uses) {
    const lk_scene_instance *instance = &a->scene->instances[placement->instance];
    const lk_unwrap *unwrap = &a->layout->unwraps[placement->unwrap];
    const lk_layout_atlas *atlas = &a->layout->atlases[placement->atlas];
    assert_true(placement->unwrap < a->layout->unwrap_count);
    assert_true(placement->atlas < a->layout->atlas_count);
    assert_int_equal(unwrap->mesh, instance->mesh);
    for (size_t i = 0; i < unwrap->triangle_count; i++) {
        a->result.malformed += i > 0 && unwrap->triangles[i] <= unwrap->triangles[i - 1];
        bool has_chart = unwrap->charts[i] != LK_NO_CHART;
        a->result.malformed += has_chart && unwrap->charts[i] >= unwrap->chart_count;
        uses[unwrap->triangles[i]]++;
        triangle t = {.chart = (uint32_t)a->result.charts + unwrap->charts[i] + 1};
        place_in_world(a, instance, unwrap->triangles[i], &t);
        for (size_t value = 0; value < 6; value++) {
            // In floats, as an engine does it.
            float uv = unwrap->uvs[6 * i + value];
            a->result.malformed += !(uv >= 0 && uv <= 1);
            uv = uv * placement->uv_scale[value % 2] + placement->uv_offset[value % 2];
            t.flat[value / 2][value % 2] = (double)uv * (value % 2 ? atlas->height : atlas->width);
        }
        t.flat_area = weight_of(&t, 0, t.flat[0][0], t.flat[0][1]) / 2;
        if (!has_chart) {
            a->result.malformed += t.flat_area != 0;
            a->result.area_without_texels += t.area;
            continue;
        }
        measure(a, &t);
        if (t.flat_area != 0) {
            draw(a, &t, atlas);
        }
    }
    a->result.charts += unwrap->chart_count;
}

static void audit_placements(auditor *a) {
    const lk_layout_placement *next = a->layout->placements;
    const lk_layout_placement *end = next + a->layout->placement_count;
    for (uint32_t instance = 0; instance < a->scene->instance_count; instance++) {
        size_t count = a->scene->meshes[a->scene->instances[instance].mesh].triangle_count;
        count = a->scene->instances[instance].settings.role > LK_ROLE_LIGHTMAP ? 0 : count;
        uint8_t *uses = calloc(count + 1, 1);
        assert_non_null(uses);
        for (; next < end && next->instance == instance; next++) {
            audit_placement(a, next, uses);
        }
        for (size_t i = 0; i < count; i++) {
            a->result.malformed += uses[i] != 1;
        }
        free(uses);
    }
    a->result.malformed += next != end;
}

// Counts the texels of other charts that are level with this texel or below, and within the gap.
static size_t count_intruders(const texel *texels, const lk_layout_atlas *atlas, size_t x, size_t y,
                              size_t gap) {
    uint32_t chart = texels[y * atlas->width + x].chart;
    size_t count = 0;
    for (size_t row = y; chart != 0 && row <= y + gap && row < atlas->height; row++) {
        for (size_t column = x > gap ? x - gap : 0; column <= x + gap && column < atlas->width;
             column++) {
            uint32_t other = texels[row * atlas->width + column].chart;
            count += other != 0 && other != chart;
        }
    }
    return count;
}

// Counts the blocks of 4 × 4 texels that two charts or their gutters reach into.
static size_t count_shared_blocks(const auditor *a, const lk_layout_atlas *atlas) {
    const texel *texels = a->texels + atlas->first_pixel;
    size_t shared = 0;
    for (size_t block = 0; block < (size_t)atlas->width * atlas->height / 16; block++) {
        size_t left = block % (atlas->width / 4) * 4;
        size_t top = block / (atlas->width / 4) * 4;
        uint32_t owner = 0;
        bool is_shared = false;
        for (size_t y = top > a->gutter ? top - a->gutter : 0;
             y < top + 4 + a->gutter && y < atlas->height; y++) {
            for (size_t x = left > a->gutter ? left - a->gutter : 0;
                 x < left + 4 + a->gutter && x < atlas->width; x++) {
                uint32_t chart = texels[y * atlas->width + x].chart;
                is_shared |= chart != 0 && owner != 0 && chart != owner;
                owner = chart ? chart : owner;
            }
        }
        shared += is_shared;
    }
    return shared;
}

static void audit_gaps(auditor *a, const lk_layout_atlas *atlas) {
    for (size_t y = 0; y < atlas->height; y++) {
        for (size_t x = 0; x < atlas->width; x++) {
            a->result.crowded +=
                count_intruders(a->texels + atlas->first_pixel, atlas, x, y, 2 * (size_t)a->gutter);
        }
    }
}

layout_audit audit_layout(const lk_scene_data *scene, const lk_layout *layout, uint32_t gutter) {
    auditor a = {
        .scene = scene, .layout = layout, .gutter = gutter, .result.least_density = INFINITY};
    size_t pixels = 0;
    for (uint32_t i = 0; i < layout->atlas_count; i++) {
        const lk_layout_atlas *atlas = &layout->atlases[i];
        assert_int_equal(atlas->first_pixel, pixels);
        a.result.malformed += atlas->width % 4 != 0 || atlas->height % 4 != 0;
        pixels += (size_t)atlas->width * atlas->height;
    }
    assert_int_equal(layout->pixel_count, pixels);
    a.texels = calloc(pixels + 1, sizeof *a.texels);
    assert_non_null(a.texels);
    audit_placements(&a);
    for (uint32_t i = 0; i < layout->atlas_count; i++) {
        audit_gaps(&a, &layout->atlases[i]);
        a.result.shared_blocks += count_shared_blocks(&a, &layout->atlases[i]);
    }
    free(a.texels);
    a.result.evenly_dense /= a.area;
    double below = 0;
    for (int bin = 0; bin < DENSITY_BINS && below < a.area / 2; bin++) {
        below += a.area_by_density[bin];
        a.result.median_density = bin / 1000.0;
    }
    return a.result;
}
