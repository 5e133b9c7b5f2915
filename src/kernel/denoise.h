// The denoiser for smooth light, on the pyramid of clusters. Samples are pooled upwards. Then,
// from the top down, each node is predicted from the level above and keeps as much of its own
// difference as stands out from the measured noise: a non-negative garrote (Breiman 1995) on a
// Laplacian pyramid. So it keeps the energy of rare bright samples, and fades as samples grow.
#ifndef LK_KERNEL_DENOISE_H
#define LK_KERNEL_DENOISE_H

#include "kernel/clusters.h"

LK_FUNCTION void lk_kernel_pool(const lk_data *data, uint32_t node) {
    LK_GLOBAL const lk_cluster *cluster = &data->clusters[node - data->params.texel_count];
    lk_estimate pooled = {{0.0f, 0.0f, 0.0f}, 0.0f, 0.0f};
    float area = 0.0f;
    float inverse_samples = 0.0f;
    for (uint32_t i = cluster[0].first_child; i < cluster[1].first_child; i++) {
        lk_estimate child = data->gathered[data->children[i]];
        if (child.samples > 0.0f) {
            float weight = data->nodes[data->children[i]].area;
            pooled.light = lk_add_scaled(pooled.light, child.light, weight);
            pooled.variance += weight * weight * child.variance;
            inverse_samples += weight * weight / child.samples;
            area += weight;
        }
    }
    if (area > 0.0f) {
        pooled.light = lk_scale(pooled.light, 1.0f / area);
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

LK_FUNCTION float lk_relative_noise(lk_estimate estimate, lk_vec3 light) {
    float scale = lk_max(lk_mean_square(light), lk_mean_square(estimate.light));
    return scale > 0.0f ? estimate.variance * estimate.samples / scale : 0.0f;
}

// The top level has only its own samples to be predicted from.
LK_FUNCTION lk_denoised lk_known_light(const lk_data *data, uint32_t node, bool top) {
    if (!top) {
        return data->denoised[node];
    }
    lk_estimate estimate = data->gathered[node];
    lk_denoised known = {estimate.light, lk_relative_noise(estimate, estimate.light)};
    return known;
}

LK_FUNCTION void lk_kernel_predict(const lk_data *data, uint32_t index) {
    lk_node node = data->nodes[index];
    lk_frame frame = lk_frame_around(lk_unpack_direction(node.normal));
    uint32_t sources[LK_LINKS + 1];
    lk_vec2 places[LK_LINKS + 1];
    float weights[LK_LINKS + 1];
    uint32_t count = lk_neighbourhood(data, node.parent, sources);
    float total = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        lk_node source = data->nodes[sources[i]];
        lk_vec3 way = lk_sub(source.position, node.position);
        places[i].x = lk_dot(way, frame.tangent) / data->params.spacing;
        places[i].y = lk_dot(way, frame.bitangent) / data->params.spacing;
        float affinity = lk_affinity(data, way, frame.normal, source.normal, 1.7f);
        weights[i] = source.area * (i == 0 ? affinity + 0.01f : affinity);
        total += weights[i];
    }
    lk_vec3 lights[LK_LINKS + 1];
    lk_denoised mean = {{0.0f, 0.0f, 0.0f}, 0.0f};
    for (uint32_t i = 0; i < count; i++) {
        lk_denoised known = lk_known_light(data, sources[i], node.parent == index);
        weights[i] /= total;
        lights[i] = known.light;
        mean.light = lk_add_scaled(mean.light, known.light, weights[i]);
        mean.noise += weights[i] * known.noise;
    }
    lk_tilt_weights(places, weights, count);
    lk_vec3 fitted = lk_splat(0.0f);
    for (uint32_t i = 0; i < count; i++) {
        fitted = lk_add_scaled(fitted, lights[i], weights[i]);
    }
    mean.light = lk_lower(lk_upper(fitted, lk_scale(mean.light, 0.5f)), lk_scale(mean.light, 1.5f));
    data->predicted[index - data->params.level_start] = mean;
}

// The share of a measured difference to believe.
LK_FUNCTION float lk_garrote(float squared_difference, float threshold) {
    return squared_difference > threshold ? 1.0f - threshold / squared_difference : 0.0f;
}

// Samples that all missed a small bright source have no variance of their own, so what the
// surroundings measured is the least that is assumed.
LK_FUNCTION float lk_likely_variance(lk_estimate estimate, lk_denoised predicted) {
    float expected = predicted.noise * lk_mean_square(predicted.light) / estimate.samples;
    return lk_max(estimate.variance, 0.6f * expected);
}

LK_FUNCTION void lk_kernel_settle(const lk_data *data, uint32_t index) {
    lk_node node = data->nodes[index];
    lk_vec3 normal = lk_unpack_direction(node.normal);
    uint32_t sources[LK_LINKS + 1];
    uint32_t count = lk_neighbourhood(data, index, sources);
    lk_vec3 shared = lk_splat(0.0f);
    float shared_variance = 0.0f;
    float squares = 0.0f;
    float variances = 0.0f;
    float noise = 0.0f;
    float total = 0.0f;
    float total_squared = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        lk_estimate estimate = data->gathered[sources[i]];
        if (estimate.samples <= 0.0f) {
            continue;
        }
        lk_node source = data->nodes[sources[i]];
        lk_denoised predicted = data->predicted[sources[i] - data->params.level_start];
        lk_vec3 way = lk_sub(source.position, node.position);
        float weight = source.area * lk_affinity(data, way, normal, source.normal, 2.0f);
        lk_vec3 difference = lk_sub(estimate.light, predicted.light);
        float variance = lk_likely_variance(estimate, predicted);
        shared = lk_add_scaled(shared, difference, weight);
        shared_variance += weight * weight * variance;
        squares += weight * lk_mean_square(difference);
        variances += weight * variance;
        noise += weight * lk_relative_noise(estimate, predicted.light);
        total += weight;
        total_squared += weight * weight;
    }
    lk_denoised result = data->predicted[index - data->params.level_start];
    if (total > 1e-12f) {
        // First the difference that the neighbourhood shares, then the node's own on top of it.
        shared = lk_scale(shared, 1.0f / total);
        float kept = lk_garrote(lk_mean_square(shared), 3.0f * shared_variance / (total * total));
        lk_vec3 light = lk_add_scaled(result.light, shared, kept);
        lk_estimate own = data->gathered[index];
        if (own.samples > 0.0f) {
            float doubt = 1.0f + 2.5f * sqrtf(total_squared) / total;
            float signal = lk_max(squares - doubt * variances, 0.0f) / total;
            float variance = lk_likely_variance(own, result);
            light = lk_mix(light, own.light, variance > 0.0f ? signal / (signal + variance) : 1.0f);
        }
        result.light = lk_upper(light, lk_scale(result.light, own.samples > 0.0f ? 0.0f : 0.25f));
        result.noise = 0.5f * (result.noise + noise / total);
    }
    data->denoised[index] = result;
}

#endif
