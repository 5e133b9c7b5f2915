#include "atlas/authored.h"

#include "atlas/islands.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static const double WORST_STRETCH = 3;

// Shares of the surface that make a fault. Bevels and slivers are often stretched or collapsed.
static const double STRETCHED_SHARE = 0.1;
static const double COLLAPSED_SHARE = 1e-3;

// A few short creases are common in sets made by hand.
static const double MOST_CREASES = 0.25;

static const double RANGE_SLACK = 1e-4;

// Sides of the unit square that differ by less are made equal, as the author will have meant.
static const double NEARLY_SQUARE = 1.2;

static const double LONGEST_SIDE = 1e12; // texels; keeps grid cells within 64 bits

static double authored_area(const lk_skin *skin, size_t triangle) {
    const lk_xy *uvs = &skin->authored[3 * triangle];
    return lk_xy_area(uvs[0], uvs[1], uvs[2]);
}

// Sets the bounds, and the square from the mean lengths of the surface along u and v.
static void measure_square(const lk_skin *skin, lk_authored *set) {
    lk_interval us = LK_EMPTY_INTERVAL;
    lk_interval vs = LK_EMPTY_INTERVAL;
    lk_xy lengths = {0};
    double area = 0;
    double flat_area = 0;
    for (uint32_t triangle = 0; triangle < skin->triangle_count; triangle++) {
        const lk_xy *uvs = &skin->authored[3 * (size_t)triangle];
        for (int corner = 0; corner < 3; corner++) {
            lk_include(&us, uvs[corner].x);
            lk_include(&vs, uvs[corner].y);
        }
        if (skin->areas[triangle] == 0 || authored_area(skin, triangle) == 0) {
            continue;
        }
        lk_xyz a = lk_edge_vector(skin, 3 * triangle);
        lk_xyz b = lk_edge_vector(skin, 3 * triangle + 1);
        lk_xy p = lk_xy_sub(uvs[1], uvs[0]);
        lk_xy q = lk_xy_sub(uvs[2], uvs[1]);
        lengths.x += lk_xyz_length(lk_xyz_add_scaled(lk_xyz_scale(a, q.y), b, -p.y));
        lengths.y += lk_xyz_length(lk_xyz_add_scaled(lk_xyz_scale(a, q.x), b, -p.x));
        area += skin->areas[triangle];
        flat_area += fabs(authored_area(skin, triangle));
    }
    set->low = (lk_xy){us.low, vs.low};
    set->high = (lk_xy){us.high, vs.high};
    set->square = (lk_xy){1, 1};
    if (flat_area > 0) {
        double aspect = lengths.x / lengths.y;
        aspect = lk_greater(aspect, 1 / aspect) < NEARLY_SQUARE ? 1 : aspect;
        double reach = lk_greater(lk_greater(-us.low, us.high), lk_greater(-vs.low, vs.high));
        set->square = (lk_xy){lk_lesser(sqrt(area / flat_area * aspect), LONGEST_SIDE / reach),
                              lk_lesser(sqrt(area / flat_area / aspect), LONGEST_SIDE / reach)};
        set->fill = flat_area / ((us.high - us.low) * (vs.high - vs.low));
    }
}

// A mirrored triangle is no worse than any other, so it is mirrored back.
static double stretch_at(const lk_skin *skin, uint32_t triangle, const lk_xy places[3]) {
    double way = lk_xy_area(places[0], places[1], places[2]) < 0 ? -1 : 1;
    lk_xy upright[3];
    for (int corner = 0; corner < 3; corner++) {
        upright[corner] = (lk_xy){places[corner].x, way * places[corner].y};
    }
    return lk_stretch_of(skin, triangle, upright);
}

static bool find_charts(lk_context *context, lk_arena *scratch, const lk_skin *skin,
                        uint32_t *charts) {
    size_t corner_count = 3 * (size_t)skin->triangle_count;
    uint64_t *keys = LK_NEW(context, scratch, uint64_t, corner_count);
    for (size_t corner = 0; keys && corner < corner_count; corner++) {
        // Adding zero turns -0 into 0.
        lk_xy uv = {skin->authored[corner].x + 0.0, skin->authored[corner].y + 0.0};
        keys[corner] = XXH3_64bits_withSeed(&uv, sizeof uv, skin->vertices[corner]);
    }
    return keys && lk_find_islands(context, keys, skin->triangle_count, charts);
}

static bool judge(lk_context *context, lk_arena *scratch, const lk_skin *skin, lk_authored *set) {
    lk_xy *places = LK_NEW(context, scratch, lk_xy, 3 * (size_t)skin->triangle_count);
    uint32_t *charts = LK_NEW(context, scratch, uint32_t, skin->triangle_count);
    if (!places || !charts || !find_charts(context, scratch, skin, charts)) {
        return false;
    }
    measure_square(skin, set);
    double area = 0;
    for (uint32_t triangle = 0; triangle < skin->triangle_count; triangle++) {
        for (size_t corner = 3 * (size_t)triangle; corner < 3 * (size_t)triangle + 3; corner++) {
            lk_xy uv = skin->authored[corner];
            places[corner] = (lk_xy){uv.x * set->square.x, uv.y * set->square.y};
        }
        set->chart_count += charts[triangle] == triangle;
        area += skin->areas[triangle];
        if (authored_area(skin, triangle) == 0) {
            set->collapsed += skin->areas[triangle];
        } else if (skin->areas[triangle] > 0 &&
                   stretch_at(skin, triangle, &places[3 * (size_t)triangle]) > WORST_STRETCH) {
            set->stretched += skin->areas[triangle];
        }
    }
    if (!lk_measure_overlap(context, skin, places, &set->overlapping) ||
        !lk_measure_gap(context, skin, places, charts, set)) {
        return false;
    }
    double per_area = area > 0 ? 1 / area : 0;
    set->collapsed *= per_area;
    set->stretched *= per_area;
    set->overlapping *= per_area;
    set->creases *= sqrt(per_area);
    return true;
}

bool lk_judge_authored(lk_context *context, const lk_skin *skin, lk_authored *set) {
    *set = (lk_authored){0};
    lk_arena scratch = {0};
    bool judged = judge(context, &scratch, skin, set);
    lk_arena_free(&scratch);
    return judged;
}

void lk_widen_authored(lk_authored *set, double factor) {
    set->square = lk_xy_scale(set->square, factor);
    // A lone chart has no neighbour at any resolution.
    set->gap *= set->chart_count > 1 ? factor : 1;
}

lk_xy lk_authored_corner(const lk_authored *set) {
    return (lk_xy){floor(set->low.x * set->square.x), floor(set->low.y * set->square.y)};
}

static void add_fault(char text[LK_FAULTS_SIZE], const char *before, double number,
                      const char *after) {
    size_t used = strlen(text);
    snprintf(text + used, LK_FAULTS_SIZE - used, "%s%s%.3g%s", used ? ", " : "", before, number,
             after);
}

uint32_t lk_describe_authored(const lk_authored *set, char text[LK_FAULTS_SIZE]) {
    uint32_t faults = 0;
    text[0] = '\0';
    if (set->collapsed > COLLAPSED_SHARE) {
        faults |= LK_UV_MISSING;
        add_fault(text, "", 100 * set->collapsed, " % of the surface has no area in UV");
    }
    double lowest = lk_lesser(set->low.x, set->low.y);
    double highest = lk_greater(set->high.x, set->high.y);
    if (lowest < -RANGE_SLACK || highest > 1 + RANGE_SLACK) {
        faults |= LK_UV_OUT_OF_RANGE;
        add_fault(text, "UVs are out of range at ", -lowest > highest - 1 ? lowest : highest, "");
    }
    if (set->overlapping > 0) {
        faults |= LK_UV_OVERLAPPING;
        add_fault(text, "", 100 * set->overlapping, " % overlaps");
    }
    if (set->stretched > STRETCHED_SHARE) {
        faults |= LK_UV_STRETCHED;
        add_fault(text, "", 100 * set->stretched, " % is stretched");
    }
    if (set->gap < LK_LEAST_AUTHORED_GAP && set->overlapping == 0) {
        faults |= LK_UV_THIN_GUTTERS;
        add_fault(text, "gutters are thin, with ", set->gap, " texels between charts");
    } else if (set->creases > MOST_CREASES && set->overlapping == 0) {
        faults |= LK_UV_THIN_GUTTERS;
        add_fault(text, "faces that meet at over ", LK_CREASE_DEGREES,
                  " degrees have no gutter between them");
    }
    return faults;
}
