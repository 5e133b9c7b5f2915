// The denoiser for smooth light: Wiener shrinkage on a Laplacian pyramid of clusters. Samples are
// pooled upwards. Then, from the top down, each node is predicted from the level above and keeps a
// share of its own difference. That share comes mostly from the detail that the geometry leads one
// to expect, not from the samples' luck. So it keeps the energy of rare bright samples, and it
// fades as samples grow.
#ifndef LK_KERNEL_DENOISE_H
#define LK_KERNEL_DENOISE_H

#include "kernel/clusters.h"

LK_FUNCTION void lk_kernel_pool(const lk_data *data, uint32_t node) {
    LK_GLOBAL const lk_cluster *cluster = &data->clusters[node - data->params.texel_count];
    lk_estimate pooled = {{0.0f, 0.0f, 0.0f}, 0.0f, 0.0f, 0.0f};
    float area = 0.0f;
    float inverse_samples = 0.0f;
    for (uint32_t i = cluster[0].first_child; i < cluster[1].first_child; i++) {
        lk_estimate child = data->gathered[data->children[i]];
        if (child.samples > 0.0f) {
            float weight = data->nodes[data->children[i]].area * lk_min(child.samples, 1.0f);
            pooled.light = lk_add_scaled(pooled.light, child.light, weight);
            pooled.variance += weight * weight * child.variance;
            inverse_samples += weight * weight / child.samples;
            pooled.nearness += weight * child.nearness;
            area += weight;
        }
    }
    if (area > 1e-15f) {
        pooled.light = lk_scale(pooled.light, 1.0f / area);
        pooled.nearness /= area;
        pooled.variance /= area * area;
        pooled.samples = area * area / inverse_samples;
    }
    data->gathered[node] = pooled;
}

// The node itself and then its neighbours on its own level. Returns how many there are.
LK_FUNCTION uint32_t lk_neighbourhood(const lk_data *data, uint32_t node, uint32_t *nodes) {
    uint32_t count = 1;
    nodes[0] = node;
    if (node >= data->params.texel_count) {
        LK_GLOBAL const uint32_t *links =
            data->links + (size_t)(node - data->params.texel_count) * LK_LINKS;
        for (; count <= LK_LINKS && links[count - 1] != LK_NONE; count++) {
            nodes[count] = links[count - 1];
        }
        return count;
    }
    uint32_t around[8];
    lk_texels_around(data, node, around);
    for (uint32_t i = 0; i < 8; i++) {
        if (around[i] != LK_NONE && lk_surely_joined(data, node, around[i])) {
            nodes[count++] = around[i];
        }
    }
    return count;
}

// Turns weights that add up to 1 into those of a fitted plane, read at zero. That keeps gradients
// right up to a wall, where a plain mean would flatten them.
LK_FUNCTION void lk_tilt_weights(const lk_vec2 *places, float *weights, uint32_t count) {
    lk_vec2 mean = {0.0f, 0.0f};
    for (uint32_t i = 0; i < count; i++) {
        mean.x += weights[i] * places[i].x;
        mean.y += weights[i] * places[i].y;
    }
    // The ridge tames the slope where the points nearly lie on a line.
    float xx = 0.02f;
    float yy = 0.02f;
    float xy = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        xx += weights[i] * lk_square(places[i].x - mean.x);
        yy += weights[i] * lk_square(places[i].y - mean.y);
        xy += weights[i] * (places[i].x - mean.x) * (places[i].y - mean.y);
    }
    float inverse = 1.0f / (xx * yy - xy * xy);
    lk_vec2 slope = {(xy * mean.y - yy * mean.x) * inverse, (xy * mean.x - xx * mean.y) * inverse};
    for (uint32_t i = 0; i < count; i++) {
        weights[i] *= 1.0f + slope.x * (places[i].x - mean.x) + slope.y * (places[i].y - mean.y);
    }
}

// The top level has only its own samples to be predicted from.
LK_FUNCTION lk_denoised lk_known_light(const lk_data *data, uint32_t node, bool top) {
    if (!top) {
        return data->denoised[node];
    }
    lk_estimate estimate = data->gathered[node];
    float level = lk_mean_square(estimate.light);
    float noise = level > 0.0f ? estimate.variance * estimate.samples / level : 0.0f;
    lk_denoised known = {estimate.light, noise, 0.0f};
    return known;
}

// The relative variance of true light around a prediction. Smooth light changes over about the
// distance to other surfaces, with a `turn` of the normal, and where the level above has
// `contrast`. The factors trade error against visible noise, and their optimum is broad.
LK_FUNCTION float lk_expected_detail(const lk_data *data, uint32_t index, lk_vec3 turn,
                                     float contrast) {
    float reach = lk_nearness_at(data, index) * data->params.spacing / data->params.texel_size;
    float by_geometry = 0.06f * lk_square(lk_min(reach, 2.0f)) + 0.5f * lk_dot(turn, turn) + 1e-5f;
    return by_geometry + 0.5f * contrast + contrast * contrast;
}

LK_FUNCTION void lk_kernel_predict(const lk_data *data, uint32_t index) {
    lk_node node = data->nodes[index];
    lk_frame frame = lk_frame_around(lk_unpack_facing(node.normal));
    uint32_t sources[LK_LINKS + 1];
    lk_vec2 places[LK_LINKS + 1];
    lk_vec3 normals[LK_LINKS + 1];
    float weights[LK_LINKS + 1];
    uint32_t count = lk_neighbourhood(data, node.parent, sources);
    float total = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        lk_node source = data->nodes[sources[i]];
        lk_vec3 way = lk_sub(source.position, node.position);
        places[i].x = lk_dot(way, frame.tangent) / data->params.spacing;
        places[i].y = lk_dot(way, frame.bitangent) / data->params.spacing;
        normals[i] = lk_unpack_facing(source.normal);
        float affinity = lk_affinity(data, way, frame.normal, source.normal, 1.6f);
        weights[i] = source.area * (i == 0 ? affinity + 0.01f : affinity);
        total += weights[i];
    }
    lk_vec3 lights[LK_LINKS + 1];
    lk_denoised mean = {{0.0f, 0.0f, 0.0f}, 0.0f, 0.0f};
    for (uint32_t i = 0; i < count; i++) {
        lk_denoised known = lk_known_light(data, sources[i], node.parent == index);
        weights[i] /= total;
        lights[i] = known.light;
        mean.light = lk_add_scaled(mean.light, known.light, weights[i]);
        mean.noise += weights[i] * known.noise;
        mean.error += 0.5f * weights[i] * known.error;
    }
    float spread = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        spread += weights[i] * lk_mean_square(lk_sub(lights[i], mean.light));
    }
    lk_tilt_weights(places, weights, count);
    lk_vec3 fitted = lk_splat(0.0f);
    lk_vec3 turn = frame.normal;
    for (uint32_t i = 0; i < count; i++) {
        fitted = lk_add_scaled(fitted, lights[i], weights[i]);
        turn = lk_add_scaled(turn, normals[i], -weights[i]);
    }
    float contrast = lk_min(spread / lk_max(lk_mean_square(mean.light), 1e-30f), 4.0f);
    mean.light = lk_lower(lk_upper(fitted, lk_scale(mean.light, 0.5f)), lk_scale(mean.light, 1.5f));
    lk_prediction prediction = {mean, lk_expected_detail(data, index, turn, contrast)};
    data->predicted[index - data->params.level_start] = prediction;
}

// Rare bright samples make a node's own variance a poor guide: it is too low without one, and with
// one it would throw that light away. So it counts only where it is far above the surroundings'.
LK_FUNCTION float lk_likely_variance(lk_estimate estimate, lk_denoised predicted) {
    float expected = predicted.noise * lk_mean_square(predicted.light) / estimate.samples;
    return lk_max(0.15f * estimate.variance, expected);
}

// The share of a measured difference to believe, by Wiener's rule.
LK_FUNCTION float lk_belief(float signal, float variance) {
    return variance > 0.0f ? signal / (signal + variance) : 1.0f;
}

// Weighted sums of the differences between samples and predictions around a node.
typedef struct lk_surroundings {
    lk_vec3 difference;
    float weight, squared_weights;
    float squares;           // of the neighbours' differences
    float likely_variance;   // of `difference`
    float worst_variance;    // likewise, taking every node's own variance at its word
    float worst_variances;   // of the neighbours
    float sample_variances;  // of single samples
    float predicted_squares; // to make those relative
} lk_surroundings;

LK_FUNCTION lk_surroundings lk_surroundings_of(const lk_data *data, uint32_t index) {
    lk_node node = data->nodes[index];
    lk_vec3 normal = lk_unpack_facing(node.normal);
    uint32_t sources[LK_LINKS + 1];
    uint32_t count = lk_neighbourhood(data, index, sources);
    lk_surroundings sums = {.weight = 0.0f};
    for (uint32_t i = 0; i < count; i++) {
        lk_estimate estimate = data->gathered[sources[i]];
        if (estimate.samples <= 0.0f) {
            continue;
        }
        lk_node source = data->nodes[sources[i]];
        lk_denoised predicted = data->predicted[sources[i] - data->params.level_start].mean;
        lk_vec3 way = lk_sub(source.position, node.position);
        float weight = source.area * lk_min(estimate.samples, 1.0f) *
                       lk_affinity(data, way, normal, source.normal, 2.0f);
        lk_vec3 difference = lk_sub(estimate.light, predicted.light);
        float likely = lk_likely_variance(estimate, predicted);
        float worst = lk_max(likely, estimate.variance);
        sums.difference = lk_add_scaled(sums.difference, difference, weight);
        sums.weight += weight;
        sums.squared_weights += weight * weight;
        sums.squares += i > 0 ? weight * lk_mean_square(difference) : 0.0f;
        sums.likely_variance += weight * weight * likely;
        sums.worst_variance += weight * weight * worst;
        sums.worst_variances += i > 0 ? weight * worst : 0.0f;
        sums.sample_variances += weight * estimate.variance * estimate.samples;
        sums.predicted_squares += weight * lk_mean_square(predicted.light);
    }
    return sums;
}

LK_FUNCTION void lk_kernel_settle(const lk_data *data, uint32_t index) {
    lk_prediction prediction = data->predicted[index - data->params.level_start];
    lk_denoised result = prediction.mean;
    lk_surroundings sums = lk_surroundings_of(data, index);
    if (sums.weight < 1e-12f) {
        data->denoised[index] = result;
        return;
    }
    // First the difference that the neighbourhood shares, then the node's own on top of it. Each
    // is believed as far as such detail is expected here, or stands far out of the noise.
    float expected = prediction.detail * lk_mean_square(result.light);
    float inverse = 1.0f / sums.weight;
    lk_vec3 shared = lk_scale(sums.difference, inverse);
    float proven = lk_mean_square(shared) - 9.0f * sums.worst_variance * inverse * inverse;
    float belief =
        lk_belief(expected + 0.3f * lk_max(proven, 0.0f), sums.likely_variance * inverse * inverse);
    lk_vec3 light =
        lk_upper(lk_add_scaled(result.light, shared, belief), lk_scale(result.light, 0.25f));

    float error = lk_square(belief * inverse) * sums.likely_variance;
    lk_estimate own = data->gathered[index];
    if (own.samples > 0.0f) {
        float doubt = 1.0f + 6.0f * sqrtf(sums.squared_weights) * inverse;
        // A node cannot vouch for itself: among millions, some get several rare samples at once.
        proven = (sums.squares - doubt * sums.worst_variances) * inverse;
        belief = lk_belief(expected + lk_max(proven, 0.0f), lk_likely_variance(own, result));
        light = lk_mix(light, own.light, belief);
        error += belief * belief * lk_likely_variance(own, result);
    }
    float level = lk_max(sums.predicted_squares, sums.weight * lk_mean_square(light));
    float noise = level > 0.0f ? lk_min(sums.sample_variances / level, 1e3f) : 0.0f;
    result.light = light;
    result.error += lk_min(error / lk_max(lk_mean_square(light), 1e-30f), 1.0f);
    result.noise += 0.5f * (noise - result.noise);
    data->denoised[index] = result;
}

// The filter loses a little of rare bright samples, and the cache would lose that again at every
// bounce. So the clusters of level 1 under a top node are scaled to the light that was measured.
LK_FUNCTION void lk_kernel_conserve(const lk_data *data, uint32_t top) {
    lk_vec3 flux = lk_splat(0.0f);
    lk_descent descent = lk_descend_from(data, top);
    for (uint32_t node; (node = lk_next_small_cluster(data, &descent)) != LK_NONE;) {
        flux = lk_add_scaled(flux, data->denoised[node].light, data->nodes[node].area);
    }
    float measured = lk_brightness(data->gathered[top].light) * data->nodes[top].area;
    float factor = lk_min(measured / lk_max(lk_brightness(flux), 1e-30f), 8.0f);
    // A few samples are better left smoothed, as the cache's noise is passed on too.
    float samples = data->gathered[top].samples;
    factor = 1.0f + (factor - 1.0f) * samples / (samples + 16.0f);
    descent = lk_descend_from(data, top);
    for (uint32_t node; (node = lk_next_small_cluster(data, &descent)) != LK_NONE;) {
        data->denoised[node].light = lk_scale(data->denoised[node].light, factor);
    }
}

// A quick stand-in for the last level, which is good enough for the cache and for planning.
LK_FUNCTION void lk_kernel_inherit(const lk_data *data, uint32_t index) {
    data->denoised[index] = data->denoised[data->nodes[index].parent];
}

#endif
