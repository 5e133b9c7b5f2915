#include "solve/effort.h"

static const lk_effort QUALITIES[] = {
    [LK_QUALITY_DRAFT] = {12, true, 1e6f, 16, 0},
    [LK_QUALITY_STANDARD] = {60, false, 8e6f, 192, 0},
    [LK_QUALITY_HIGH] = {256, false, 128e6f, 192, 0},
};

static const float REFERENCE_SAMPLES[] = {
    [LK_QUALITY_DRAFT] = 256,
    [LK_QUALITY_STANDARD] = 1024,
    [LK_QUALITY_HIGH] = 8192,
};

// Without a boost, `small_job` only bounds what hot spots may cost.
static const float JOB_PER_SAMPLE = 1e5f;

lk_effort lk_effort_for(const lk_solve_options *options, double share) {
    float samples = (float)options->samples;
    if (samples == 0 && options->deadline > 0) {
        samples = LK_MAX_SAMPLES;
    } else if (samples == 0 && options->reference) {
        samples = REFERENCE_SAMPLES[options->quality];
    }
    lk_effort effort = samples > 0
                           ? (lk_effort){samples, false, JOB_PER_SAMPLE * samples, 1, samples}
                           : QUALITIES[options->quality];
    effort.small_job *= (float)(share * options->job_share);
    return effort;
}

lk_effort lk_effort_within(lk_effort most, float samples) {
    float share = lk_min(samples / most.samples, 1);
    most.samples *= share;
    most.small_job *= share;
    return most;
}

float lk_boost_for(const lk_effort *effort, double work) {
    return lk_clamp(effort->small_job / (float)work, 1, effort->most_boost);
}
