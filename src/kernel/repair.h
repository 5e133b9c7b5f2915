// The last steps on texels: direct and smooth light are added, buried texels are filled, and
// texels that would carry light through a wall give way.
#ifndef LK_KERNEL_REPAIR_H
#define LK_KERNEL_REPAIR_H

#include "kernel/direct.h"
#include "kernel/outlook.h"

// How much brighter one side of a wall must be before a texel gives way: little if the loser is
// hidden, and a lot if it will show as a dark rim.
#define LK_CONTRAST_IF_HIDDEN 1.3f
#define LK_CONTRAST_IF_SEEN 4.0f

LK_FUNCTION void lk_kernel_combine(const lk_data *data, uint32_t index) {
    bool filtered = data->params.filtered;
    lk_vec3 direct = filtered ? lk_filtered_direct(data, index) : data->direct[index].light;
    lk_vec3 smooth = filtered ? data->denoised[index].light : data->gathered[index].light;
    bool enclosed = data->texels[index].flags & LK_TEXEL_ENCLOSED;
    lk_finished finished = {lk_add(direct, smooth), lk_brightness(smooth),
                            enclosed ? LK_STANDING_DOUBTFUL : LK_STANDING_OPEN, 0, 0};
    data->finished[index] = finished;
}

LK_FUNCTION lk_finished lk_before_repair(const lk_data *data, uint32_t index) {
    return data->finished[(size_t)data->params.copy * data->params.texel_count + index];
}

LK_FUNCTION lk_finished lk_no_mean(uint8_t standing) {
    lk_finished mean = {{0.0f, 0.0f, 0.0f}, 0.0f, standing, 0, 0};
    return mean;
}

LK_FUNCTION void lk_add_to_mean(lk_finished *mean, float *count, lk_finished added) {
    *count += 1.0f;
    mean->light = lk_mix(mean->light, added.light, 1.0f / *count);
    mean->smooth += (added.smooth - mean->smooth) / *count;
}

// Five bits for each count, under one that is always set.
LK_FUNCTION uint16_t lk_pack_outlook(lk_outlook outlook) {
    return (uint16_t)(outlook.room | outlook.backs << 5 | outlook.escapes << 10 | 1u << 15);
}

LK_FUNCTION lk_outlook lk_outlook_of(const lk_data *data, uint32_t index) {
    uint32_t packed = lk_before_repair(data, index).outlook;
    lk_outlook stored = {packed & 31u, packed >> 5 & 31u, packed >> 10 & 31u, 0.0f};
    lk_node node = data->nodes[index];
    return packed ? stored
                  : lk_outlook_from(data, node.position, lk_unpack_facing(node.normal),
                                    data->texels[index].pixel);
}

// Whether an enclosed texel has light of its own, beside one outside. Thin hollows often get a
// little through cracks, but any light at all makes a roomy one a room.
LK_FUNCTION bool lk_is_lit(const lk_data *data, uint32_t index, lk_finished outside) {
    lk_finished inside = lk_before_repair(data, index);
    if (data->texels[index].flags & LK_TEXEL_ROOMY) {
        return lk_brightness(inside.light) > 1e-4f * lk_brightness(outside.light);
    }
    if (inside.smooth == 0.0f && outside.smooth == 0.0f) {
        // There is nothing to compare under a black sky, so this asks if a bright one would get in.
        return 4 * lk_outlook_of(data, index).escapes >= LK_OUTLOOK_RAYS;
    }
    return inside.smooth > 0.25f * outside.smooth;
}

// A texel that was moved out of a lit room, whose walls merely face outwards, comes back.
LK_FUNCTION lk_finished lk_repair_room(const lk_data *data, lk_finished own,
                                       const uint32_t *around) {
    lk_finished sum = lk_no_mean(LK_STANDING_ROOM);
    float count = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        if (around[i] == LK_NONE || !(data->texels[around[i]].flags & LK_TEXEL_ROOMY)) {
            continue;
        }
        lk_finished other = lk_before_repair(data, around[i]);
        if (other.standing != LK_STANDING_OPEN && lk_is_lit(data, around[i], own)) {
            lk_add_to_mean(&sum, &count, other);
        }
    }
    return count > 0.0f ? sum : own;
}

// Takes the mean of the open neighbours, less any that are far brighter than the darkest, since
// those may lie on another side of whatever buries the texel.
LK_FUNCTION lk_finished lk_repair_buried(const lk_data *data, uint32_t index, lk_finished own,
                                         const uint32_t *around) {
    float darkest = LK_FAR;
    lk_finished sum = lk_no_mean(LK_STANDING_FILLED);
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
            lk_add_to_mean(&sum, &count, other);
        }
    }
    return count > 0.0f && !lk_is_lit(data, index, sum) ? sum : own;
}

LK_FUNCTION bool lk_darker_by(float factor, lk_finished dark, lk_finished bright) {
    return factor * lk_brightness(dark.light) < lk_brightness(bright.light);
}

// The first solid surface between the anchors of two texels, if light has no way past it.
LK_FUNCTION lk_hit lk_wall_between(const lk_data *data, uint32_t a, uint32_t b) {
    lk_hit hit = lk_trace(data, lk_ray_between(data->nodes[a].position, data->nodes[b].position));
    if (hit.triangle != LK_NONE &&
        ((lk_material_of(data, hit.triangle)->flags & (LK_MATERIAL_MASKED | LK_MATERIAL_SHEER)) ||
         lk_is_own_fold(data, hit, data->texels[a].pixel) || lk_anchors_connected(data, a, b))) {
        hit.triangle = LK_NONE;
    }
    return hit;
}

// Whether a wall may stand between two neighbours, and their light differs by `factor`.
LK_FUNCTION bool lk_may_leak(const lk_data *data, uint32_t index, uint32_t neighbour,
                             float factor) {
    if (neighbour == LK_NONE || (data->texels[index].flags | data->texels[neighbour].flags) == 0) {
        return false;
    }
    lk_finished own = lk_before_repair(data, index);
    lk_finished other = lk_before_repair(data, neighbour);
    return other.standing != LK_STANDING_FILLED &&
           (lk_darker_by(factor, own, other) || lk_darker_by(factor, other, own));
}

// Each pair of texels across a wall asks for both outlooks twice, so they are found beforehand.
LK_FUNCTION uint16_t lk_likely_outlook(const lk_data *data, uint32_t index,
                                       const uint32_t *around) {
    for (uint32_t i = 0; i < 8; i++) {
        if (lk_may_leak(data, index, around[i], LK_CONTRAST_IF_SEEN) &&
            lk_wall_between(data, index, around[i]).triangle != LK_NONE) {
            return lk_pack_outlook(lk_outlook_of(data, index));
        }
    }
    return 0;
}

typedef enum lk_parting {
    LK_NOT_PARTED,
    LK_PARTED,      // by a wall with two visible sides
    LK_DARK_HIDDEN, // the dark texel is behind the wall, where nobody looks
    LK_BRIGHT_HIDDEN,
} lk_parting;

LK_FUNCTION bool lk_is_unseen_back(const lk_data *data, lk_hit hit) {
    uint32_t back = lk_solid_back(data, hit);
    return back && !(back & LK_MATERIAL_DOUBLE_SIDED);
}

// Unless their light is `far_apart`, only the back of a one-sided wall counts.
LK_FUNCTION lk_parting lk_parting_of(const lk_data *data, uint32_t dark, uint32_t other,
                                     bool far_apart) {
    lk_hit wall = lk_wall_between(data, dark, other);
    if (wall.triangle == LK_NONE) {
        return LK_NOT_PARTED;
    }
    if (lk_is_unseen_back(data, wall)) {
        return LK_DARK_HIDDEN;
    }
    lk_ray back_again = lk_ray_between(data->nodes[other].position, data->nodes[dark].position);
    lk_hit other_wall = lk_trace(data, back_again);
    if (lk_is_unseen_back(data, other_wall)) {
        return LK_BRIGHT_HIDDEN;
    }
    if (!far_apart) {
        return LK_NOT_PARTED;
    }
    lk_outlook outlooks[2];
    for (uint32_t side = 0; side < 2; side++) {
        outlooks[side] = lk_outlook_at_wall(data, lk_outlook_of(data, side ? other : dark),
                                            side ? other_wall : wall);
        if (!lk_is_hidden(outlooks[0])) {
            return LK_PARTED;
        }
    }
    return lk_prominence(outlooks[0]) < lk_prominence(outlooks[1]) ? LK_DARK_HIDDEN : LK_PARTED;
}

LK_FUNCTION bool lk_dark_side_wins(lk_parting parting) {
    return parting == LK_PARTED || parting == LK_BRIGHT_HIDDEN;
}

// Whether a hidden texel also borders on a dark place that can be seen, which it must not light.
LK_FUNCTION bool lk_shields_darkness(const lk_data *data, uint32_t index, const uint32_t *around,
                                     lk_finished bright) {
    for (uint32_t i = 0; i < 8; i++) {
        if (around[i] == LK_NONE) {
            continue;
        }
        lk_finished other = lk_before_repair(data, around[i]);
        if (other.standing == LK_STANDING_OPEN &&
            lk_darker_by(LK_CONTRAST_IF_SEEN, other, bright) &&
            lk_dark_side_wins(lk_parting_of(data, around[i], index, true))) {
            return true;
        }
    }
    return false;
}

// A look-up beside a wall mixes the texels on its two sides. Where they are far apart in brightness
// one has to go: a hidden one, or else the brighter, as a thin dark rim shows far less than a leak.
LK_FUNCTION lk_finished lk_repair_leak(const lk_data *data, uint32_t index, lk_finished own,
                                       const uint32_t *around) {
    lk_finished darker = lk_no_mean(own.standing);
    lk_finished brighter = darker;
    float darker_count = 0.0f;
    float brighter_count = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        if (!lk_may_leak(data, index, around[i], LK_CONTRAST_IF_HIDDEN)) {
            continue;
        }
        lk_finished other = lk_before_repair(data, around[i]);
        bool own_is_dark = lk_darker_by(1.0f, own, other);
        bool far_apart = lk_may_leak(data, index, around[i], LK_CONTRAST_IF_SEEN);
        // The anchor of a texel that came back into its room is still outside.
        bool room =
            far_apart && other.standing == LK_STANDING_ROOM && own.standing == LK_STANDING_OPEN;
        lk_parting parting = room ? LK_PARTED
                                  : lk_parting_of(data, own_is_dark ? index : around[i],
                                                  own_is_dark ? around[i] : index, far_apart);
        own.is_parted |= lk_dark_side_wins(parting);
        if (own_is_dark && parting == LK_DARK_HIDDEN) {
            lk_add_to_mean(&brighter, &brighter_count, other);
        } else if (!own_is_dark && lk_dark_side_wins(parting)) {
            lk_add_to_mean(&darker, &darker_count, other);
        }
    }
    darker.is_parted = brighter.is_parted = own.is_parted;
    if (darker_count > 0.0f) {
        return darker;
    }
    if (brighter_count > 0.0f && !lk_shields_darkness(data, index, around, brighter)) {
        return brighter;
    }
    own.is_parted |= brighter_count > 0.0f;
    return own;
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
    } else if (step == LK_REPAIR_OUTLOOKS && own.standing != LK_STANDING_FILLED) {
        lk_texels_around(data, index, around);
        own.outlook = lk_likely_outlook(data, index, around);
    } else if (step == LK_REPAIR_LEAKS && own.standing != LK_STANDING_FILLED) {
        lk_texels_around(data, index, around);
        own = lk_repair_leak(data, index, own, around);
    }
    data->finished[(size_t)(1u - data->params.copy) * data->params.texel_count + index] = own;
}

#endif
