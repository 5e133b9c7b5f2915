// The last steps on texels: direct and smooth light are added, buried texels are filled, and
// texels that would carry light through a wall give way.
#ifndef LK_KERNEL_REPAIR_H
#define LK_KERNEL_REPAIR_H

#include "kernel/direct.h"

LK_FUNCTION void lk_kernel_combine(const lk_data *data, uint32_t index) {
    bool filtered = data->params.filtered;
    lk_vec3 direct = filtered ? lk_filtered_direct(data, index) : data->direct[index].light;
    lk_vec3 smooth = filtered ? data->denoised[index].light : data->gathered[index].light;
    bool enclosed = data->texels[index].flags & LK_TEXEL_ENCLOSED;
    lk_finished finished = {lk_add(direct, smooth), lk_brightness(smooth),
                            enclosed ? LK_STANDING_DOUBTFUL : LK_STANDING_OPEN};
    data->finished[index] = finished;
}

LK_FUNCTION lk_finished lk_before_repair(const lk_data *data, uint32_t index) {
    return data->finished[(size_t)data->params.copy * data->params.texel_count + index];
}

// Whether an enclosed texel has light of its own, beside one outside. Thin hollows often get a
// little through cracks, but any light at all makes a roomy one a room.
LK_FUNCTION bool lk_is_lit(const lk_data *data, uint32_t index, lk_finished outside) {
    lk_finished inside = lk_before_repair(data, index);
    if (data->texels[index].flags & LK_TEXEL_ROOMY) {
        return lk_brightness(inside.light) > 1e-4f * lk_brightness(outside.light);
    }
    return inside.smooth > 0.25f * outside.smooth;
}

// A texel that was moved out of a lit room, whose walls merely face outwards, comes back.
LK_FUNCTION lk_finished lk_repair_room(const lk_data *data, lk_finished own,
                                       const uint32_t *around) {
    lk_finished sum = {{0.0f, 0.0f, 0.0f}, 0.0f, LK_STANDING_ROOM};
    float count = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        if (around[i] == LK_NONE || !(data->texels[around[i]].flags & LK_TEXEL_ROOMY)) {
            continue;
        }
        lk_finished other = lk_before_repair(data, around[i]);
        if (other.standing != LK_STANDING_OPEN && lk_is_lit(data, around[i], own)) {
            count += 1.0f;
            sum.light = lk_mix(sum.light, other.light, 1.0f / count);
            sum.smooth += (other.smooth - sum.smooth) / count;
        }
    }
    return count > 0.0f ? sum : own;
}

// Takes the mean of the open neighbours, less any that are far brighter than the darkest, since
// those may lie on another side of whatever buries the texel.
LK_FUNCTION lk_finished lk_repair_buried(const lk_data *data, uint32_t index, lk_finished own,
                                         const uint32_t *around) {
    float darkest = LK_FAR;
    lk_finished sum = {{0.0f, 0.0f, 0.0f}, 0.0f, LK_STANDING_FILLED};
    float count = 0.0f;
    for (uint32_t step = 0; step < 16; step++) {
        if (around[step % 8] == LK_NONE) {
            continue;
        }
        lk_finished other = lk_before_repair(data, around[step % 8]);
        if (other.standing != LK_STANDING_OPEN && other.standing != LK_STANDING_FILLED) {
            continue;
        }
        darkest = lk_min(darkest, other.smooth);
        if (step >= 8 && other.smooth <= 8.0f * darkest) {
            count += 1.0f;
            sum.light = lk_mix(sum.light, other.light, 1.0f / count);
            sum.smooth += (other.smooth - sum.smooth) / count;
        }
    }
    return count > 0.0f && !lk_is_lit(data, index, sum) ? sum : own;
}

// Two sides of a wall, rather than of a shadow's edge, which smooth light crosses.
LK_FUNCTION bool lk_far_darker(lk_finished dark, lk_finished bright) {
    float dark_total = lk_brightness(dark.light);
    float bright_total = lk_brightness(bright.light);
    return 4.0f * dark_total < bright_total &&
           (8.0f * dark.smooth < bright.smooth || 1e4f * dark_total < bright_total);
}

// Whether the other texel's light should replace this one's, where the two are far apart in
// brightness. A look-up beside a wall mixes both, so one has to go: the one behind the wall if it
// has a back, and else the brighter, because a thin dark rim shows far less than a leak.
LK_FUNCTION bool lk_gives_way(const lk_data *data, uint32_t own, uint32_t other, bool own_is_dark) {
    uint32_t dark = own_is_dark ? own : other;
    uint32_t bright = own_is_dark ? other : own;
    lk_hit hit =
        lk_trace(data, lk_ray_between(data->nodes[dark].position, data->nodes[bright].position));
    if (hit.triangle == LK_NONE) {
        return false;
    }
    uint32_t flags = lk_material_of(data, hit.triangle)->flags;
    if (flags & (LK_MATERIAL_MASKED | LK_MATERIAL_SHEER)) {
        return false;
    }
    lk_node from = data->nodes[dark];
    lk_node to = data->nodes[bright];
    if (lk_connected(data, from.position, lk_unpack_direction(from.normal), to.position,
                     lk_unpack_direction(to.normal))) {
        return false;
    }
    bool unlit = 1e4f * lk_brightness(lk_before_repair(data, dark).light) <
                 lk_brightness(lk_before_repair(data, bright).light);
    bool dark_is_hidden = hit.back && (unlit || !(flags & LK_MATERIAL_DOUBLE_SIDED));
    return own_is_dark == dark_is_hidden;
}

LK_FUNCTION lk_finished lk_repair_leak(const lk_data *data, uint32_t index, lk_finished own,
                                       const uint32_t *around) {
    lk_finished sum = own;
    float count = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        if (around[i] == LK_NONE) {
            continue;
        }
        lk_finished other = lk_before_repair(data, around[i]);
        bool own_is_dark = lk_far_darker(own, other);
        if (other.standing == LK_STANDING_FILLED || !(own_is_dark || lk_far_darker(other, own))) {
            continue;
        }
        // The anchor of a texel that came back into its room is still outside.
        bool room = other.standing == LK_STANDING_ROOM && own.standing == LK_STANDING_OPEN;
        if (room ? !own_is_dark : lk_gives_way(data, index, around[i], own_is_dark)) {
            count += 1.0f;
            sum.light = lk_mix(count == 1.0f ? other.light : sum.light, other.light, 1.0f / count);
        }
    }
    return sum;
}

LK_FUNCTION void lk_kernel_repair(const lk_data *data, uint32_t index) {
    lk_finished own = lk_before_repair(data, index);
    uint32_t moved_out = LK_TEXEL_MOVED | LK_TEXEL_ROOMY;
    uint32_t step = data->params.repair_step;
    uint32_t around[8];
    if (step == LK_REPAIR_ROOMS && own.standing == LK_STANDING_OPEN &&
        (data->texels[index].flags & moved_out) == moved_out) {
        lk_texels_around(data, index, around);
        own = lk_repair_room(data, own, around);
    } else if (step == LK_REPAIR_BURIED && own.standing == LK_STANDING_DOUBTFUL) {
        lk_texels_around(data, index, around);
        own = lk_repair_buried(data, index, own, around);
    } else if (step == LK_REPAIR_LEAKS && own.standing != LK_STANDING_FILLED) {
        lk_texels_around(data, index, around);
        own = lk_repair_leak(data, index, own, around);
    }
    data->finished[(size_t)(1u - data->params.copy) * data->params.texel_count + index] = own;
}

#endif
