// Seam stitching by least squares, after Iwanicki 2013 and Sylvan 2015.
// Departures: steps and changes count relative to the light, so that dark seams close as well as
// bright ones. That and the pixels' bounds make the problem nonlinear, so it is solved in rounds.
// Weights and bounds go by brightness: if each channel had its own, seams would get coloured
// fringes.
#include "filter/seam_system.h"

enum {
    MOST_ROUNDS = 10,
    MOST_ITERATIONS = 32,
};

static const float SEAM_WEIGHT = 60; // of a texel's length of seam, against a whole texel's 1
static const float SETTLED = 4e-4f; // the mean relative step that is still to be closed, at the end
static const float CLOSED = 3e-3f;  // the largest relative step that needs no further round
static const float STUBBORN_STEP = 0.1f; // a relative step of this size counts half
static const float PINNED_REACH = 0.03f;
static const float BLACK = 1e-15f;

static lk_vec3 divide(lk_vec3 a, lk_vec3 b) {
    return lk_vec(b.x > 0 ? a.x / b.x : 0, b.y > 0 ? a.y / b.y : 0, b.z > 0 ? a.z / b.z : 0);
}

// Sets each `product` to the normal equations' matrix times `direction`. Returns their dot product.
static lk_vec3 multiply(const lk_seam_system *e) {
    for (const lk_seam_sample *p = e->samples; p < e->samples + e->sample_count; p++) {
        lk_vec3 step = lk_splat(0);
        for (int tap = 0; tap < LK_SEAM_TAPS; tap++) {
            const lk_seam_unknown *u = &e->unknowns[p->taps[tap]];
            step = lk_add_scaled(step, u->direction, u->reach * p->weights[tap]);
        }
        step = lk_scale(step, p->scale * p->scale);
        for (int tap = 0; tap < LK_SEAM_TAPS; tap++) {
            lk_seam_unknown *u = &e->unknowns[p->taps[tap]];
            u->product = lk_add_scaled(u->product, step, p->weights[tap]);
        }
    }
    lk_vec3 dot = lk_splat(0);
    for (lk_seam_unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
        u->product = lk_add_scaled(u->direction, u->product, u->reach);
        dot = lk_add(dot, lk_mul(u->direction, u->product));
    }
    return dot;
}

// Moves along `direction`, and returns the residual's squared length.
static lk_vec3 advance(const lk_seam_system *e, lk_vec3 distance) {
    lk_vec3 error = lk_splat(0);
    for (lk_seam_unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
        u->change = lk_add(u->change, lk_mul(u->direction, distance));
        u->residual = lk_sub(u->residual, lk_mul(u->product, distance));
        error = lk_add(error, lk_mul(u->residual, u->residual));
    }
    return error;
}

static void turn(const lk_seam_system *e, lk_vec3 kept) {
    for (lk_seam_unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
        u->direction = lk_add(u->residual, lk_mul(u->direction, kept));
        u->product = lk_splat(0);
    }
}

// Conjugate gradients, for the three channels side by side.
static void solve(const lk_seam_system *e, float length) {
    float enough = lk_square(SETTLED * SEAM_WEIGHT) * length;
    lk_vec3 error = advance(e, lk_splat(0));
    lk_vec3 last_error = lk_splat(0);
    for (int i = 0; i < MOST_ITERATIONS && (i == 0 || lk_largest(error) > enough); i++) {
        turn(e, divide(error, last_error));
        last_error = error;
        error = advance(e, divide(error, multiply(e)));
    }
}

static float level_of(const lk_seam_unknown *u) {
    return lk_max(lk_brightness(u->light), u->least_reach);
}

// A pixel that has met a bound hardly takes part in the next round, so that others make up for it.
static void start_unknown(lk_seam_unknown *u) {
    float reach = level_of(u) / sqrtf(u->stiffness);
    u->reach = u->pinned ? PINNED_REACH * reach : reach;
    u->change = u->residual = u->direction = lk_splat(0);
}

// Sets the sample's scale and adds its step to the residuals. Returns the step, relative to the
// light.
static float start_sample(const lk_seam_system *e, lk_seam_sample *p) {
    lk_vec3 step = lk_splat(0);
    float level = BLACK;
    for (int tap = 0; tap < LK_SEAM_TAPS; tap++) {
        const lk_seam_unknown *u = &e->unknowns[p->taps[tap]];
        step = lk_add_scaled(step, u->light, p->weights[tap]);
        // Black pixels that are free to move would get endless weight, and stall the whole solve.
        level += level_of(u) * fabsf(p->weights[tap]) / 2;
    }
    float size = lk_largest(lk_abs(step)) / level;
    // A step that cannot be closed must not outweigh all those that can.
    p->scale = sqrtf(SEAM_WEIGHT * p->length / (1 + size / STUBBORN_STEP)) / level;
    step = lk_scale(step, p->scale);
    for (int tap = 0; tap < LK_SEAM_TAPS; tap++) {
        lk_seam_unknown *u = &e->unknowns[p->taps[tap]];
        u->residual = lk_add_scaled(u->residual, step, -p->scale * u->reach * p->weights[tap]);
    }
    return size;
}

// Goes as far along the change as the bounds allow.
static void apply_change(lk_seam_unknown *u) {
    lk_vec3 change = lk_scale(u->change, u->reach);
    float before = lk_brightness(u->light);
    float wanted = before + lk_brightness(change);
    float allowed = lk_clamp(wanted, lk_min(u->lowest, before), lk_max(u->highest, before));
    u->pinned = allowed != wanted;
    float share = u->pinned ? (allowed - before) / (wanted - before) : 1;
    u->light = lk_upper(lk_add_scaled(u->light, change, share), lk_splat(0));
}

void lk_close_seams(const lk_seam_system *e) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        for (lk_seam_unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
            start_unknown(u);
        }
        float largest = 0;
        float length = 0;
        for (lk_seam_sample *p = e->samples; p < e->samples + e->sample_count; p++) {
            largest = lk_max(largest, start_sample(e, p));
            length += p->length;
        }
        if (largest < (round == 0 ? SETTLED : CLOSED)) {
            return;
        }
        solve(e, length);
        for (lk_seam_unknown *u = e->unknowns; u < e->unknowns + e->unknown_count; u++) {
            apply_change(u);
        }
    }
}
