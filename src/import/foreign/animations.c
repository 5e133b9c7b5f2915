// The motion of nodes. It is carried into the output, and keeps their meshes out of the bake.
#include "import/foreign/converter.h"

#include "import/constants.h"

#include <math.h>
#include <string.h>

// Assimp's rate for a file that states none.
#define USUAL_TICKS_PER_SECOND 25
// Keys that differ by less, relative to their size, are rounding and no motion.
#define LEAST_MOTION 1e-5

typedef enum property {
    TRANSLATION,
    ROTATION,
    SCALE,
    PROPERTY_COUNT,
} property;

typedef struct key {
    double time;
    float value[4];
} key;

static unsigned key_count(const struct aiNodeAnim *channel, property kind) {
    const unsigned counts[] = {channel->mNumPositionKeys, channel->mNumRotationKeys,
                               channel->mNumScalingKeys};
    return counts[kind];
}

static key key_at(const struct aiNodeAnim *channel, property kind, unsigned index) {
    if (kind != ROTATION) {
        struct aiVectorKey own =
            (kind == SCALE ? channel->mScalingKeys : channel->mPositionKeys)[index];
        return (key){own.mTime, {own.mValue.x, own.mValue.y, own.mValue.z, 0}};
    }
    struct aiQuaternion q = channel->mRotationKeys[index].mValue;
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (key){channel->mRotationKeys[index].mTime,
                 {q.x / length, q.y / length, q.z / length, q.w / length}};
}

// Exporters that bake animation write keys for what stands still, too.
static bool moves(const struct aiNodeAnim *channel) {
    for (property kind = 0; kind < PROPERTY_COUNT; kind++) {
        for (unsigned i = 1; i < key_count(channel, kind); i++) {
            key first = key_at(channel, kind, 0), later = key_at(channel, kind, i);
            for (int c = 0; c < 4; c++) {
                if (fabsf(later.value[c] - first.value[c]) >
                    LEAST_MOTION * fmaxf(1, fabsf(first.value[c]))) {
                    return true;
                }
            }
        }
    }
    return false;
}

void lk_find_moving_nodes(lk_converter *converter) {
    for (unsigned a = 0; a < converter->scene->mNumAnimations; a++) {
        const struct aiAnimation *animation = converter->scene->mAnimations[a];
        for (unsigned i = 0; i < animation->mNumChannels; i++) {
            if (moves(animation->mChannels[i])) {
                lk_remember(converter, converter->moving, animation->mChannels[i]->mNodeName.data,
                            json_true());
            }
        }
    }
}

// Keys that glTF does not allow are skipped. NULL if none is left.
static json_t *make_sampler(lk_converter *converter, const struct aiNodeAnim *channel,
                            property kind, double rate) {
    lk_context *context = converter->context;
    lk_arena arena = {0};
    uint32_t components = kind == ROTATION ? 4 : 3, count = 0;
    float *times = LK_NEW(context, &arena, float, key_count(channel, kind));
    float *values = LK_NEW(context, &arena, float, (size_t)key_count(channel, kind) * components);
    for (unsigned i = 0; times && values && i < key_count(channel, kind); i++) {
        key next = key_at(channel, kind, i);
        float time = (float)fmin(fmax(next.time / rate, 0), FLT_MAX);
        if (isfinite(next.value[0] + next.value[1] + next.value[2] + next.value[3]) &&
            (count == 0 || time > times[count - 1])) {
            memcpy(values + (size_t)count * components, next.value, components * sizeof *values);
            times[count++] = time;
        }
    }
    json_t *sampler = NULL;
    if (count > 0) {
        json_int_t input = lk_append_accessor(
            context, converter->gltf, (lk_array_desc){times, count, 1, LK_GL_FLOAT, 0, true});
        json_int_t output =
            lk_append_accessor(context, converter->gltf,
                               (lk_array_desc){values, count, components, LK_GL_FLOAT, 0, false});
        sampler = json_pack("{sIsI}", "input", input, "output", output);
    }
    lk_arena_free(&arena);
    return sampler;
}

static void convert_channel(lk_converter *converter, const struct aiNodeAnim *channel, double rate,
                            json_t *animation) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    json_int_t node =
        json_integer_value(json_object_get(converter->nodes, channel->mNodeName.data));
    for (property kind = 0; kind < PROPERTY_COUNT; kind++) {
        json_t *sampler = make_sampler(converter, channel, kind, rate);
        if (sampler) {
            json_int_t index = lk_append_item(converter->context, animation, "samplers", sampler);
            lk_append_item(converter->context, animation, "channels",
                           json_pack("{sIs{sIss}}", "sampler", index, "target", "node", node,
                                     "path", paths[kind]));
        }
    }
}

static void convert_animation(lk_converter *converter, const struct aiAnimation *source) {
    double rate = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
    json_t *animation = json_pack("{ss}", "name", lk_convert_name(converter, source->mName.data));
    json_t *unused = json_copy(converter->moving); // glTF allows one channel for each target
    for (unsigned i = 0; i < source->mNumChannels; i++) {
        const char *name = source->mChannels[i]->mNodeName.data;
        if (json_object_get(converter->nodes, name) && json_object_del(unused, name) == 0) {
            convert_channel(converter, source->mChannels[i], rate, animation);
        }
    }
    if (lk_list_size(animation, "channels") > 0) {
        lk_append_item(converter->context, converter->gltf->root, "animations",
                       json_incref(animation));
    }
    json_decref(animation);
    json_decref(unused);
}

void lk_convert_animations(lk_converter *converter) {
    for (unsigned i = 0; i < converter->scene->mNumAnimations && !lk_failed(converter->context);
         i++) {
        convert_animation(converter, converter->scene->mAnimations[i]);
    }
}
