// Skins and morph targets. They are carried into the output, and keep their meshes out of the bake.
#include "import/foreign/converter.h"

#include "import/constants.h"

#include <math.h>

enum {
    BONES_OF_A_VERTEX = 4,
};

typedef struct rig {
    lk_converter *converter;
    json_t *skin, *slots;
    float *matrices;
} rig;

static json_int_t add_joint(rig *bones, json_int_t node, lk_affine to_joint) {
    lk_context *context = bones->converter->context;
    json_int_t slot = lk_append_item(context, bones->skin, "joints", json_integer(node));
    for (int i = 0; i < 16 && !lk_failed(context); i++) {
        bones->matrices[slot * 16 + i] = (float)(i % 4 < 3 ? to_joint.rows[i % 4][i / 4] : i == 15);
    }
    return slot;
}

static void add_bones(rig *bones, const struct aiMesh *mesh, json_int_t owner) {
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const char *name = mesh->mBones[i]->mName.data;
        const json_t *node = json_object_get(bones->converter->nodes, name);
        if (node && json_integer_value(node) != owner && !json_object_get(bones->slots, name)) {
            json_int_t slot = add_joint(bones, json_integer_value(node),
                                        lk_convert_matrix(&mesh->mBones[i]->mOffsetMatrix));
            lk_remember(bones->converter, bones->slots, name, json_integer(slot));
        }
    }
}

json_t *lk_convert_skin(lk_converter *converter, const struct aiNode *node, json_int_t index,
                        json_t *slots) {
    lk_context *context = converter->context;
    size_t most = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        most += converter->scene->mMeshes[node->mMeshes[i]]->mNumBones;
    }
    if (most == 0) {
        return NULL;
    }
    rig bones = {converter, json_object(), slots,
                 LK_NEW(context, &converter->scratch, float, (most + 1) * 16)};
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        add_bones(&bones, converter->scene->mMeshes[node->mMeshes[i]], index);
    }
    uint32_t count = (uint32_t)add_joint(&bones, index, LK_IDENTITY) + 1;
    if (lk_check_number(context, "its number of bones", count, (lk_limits){0, UINT16_MAX}) &&
        !lk_failed(context) &&
        lk_check_floats(context, "bind matrices", bones.matrices, (size_t)count * 16,
                        LK_ANY_FLOAT)) {
        lk_array_desc matrices = {bones.matrices, count, 16, LK_GL_FLOAT, 0, false};
        lk_set_member(context, bones.skin, "inverseBindMatrices",
                      json_integer(lk_append_accessor(context, converter->gltf, matrices)));
    }
    return bones.skin;
}

// A vertex keeps its heaviest bones, each once.
static void weigh_vertex(uint16_t *joints, float *weights, uint16_t joint, float weight) {
    int lightest = 0;
    for (int i = 0; i < BONES_OF_A_VERTEX; i++) {
        if (joints[i] == joint && weights[i] > 0) {
            return;
        }
        lightest = weights[i] < weights[lightest] ? i : lightest;
    }
    if (weight > weights[lightest]) {
        joints[lightest] = joint;
        weights[lightest] = fminf(weight, 1);
    }
}

static void normalize_weights(uint16_t *joints, float *weights, uint16_t unboned) {
    float sum = weights[0] + weights[1] + weights[2] + weights[3];
    if (sum == 0) {
        joints[0] = unboned;
        weights[0] = sum = 1;
    }
    for (int i = 0; i < BONES_OF_A_VERTEX; i++) {
        weights[i] /= sum;
    }
}

void lk_convert_weights(lk_converter *converter, const struct aiMesh *mesh, const json_t *slots,
                        json_t *attributes) {
    lk_context *context = converter->context;
    lk_arena arena = {0};
    size_t size = (size_t)mesh->mNumVertices * BONES_OF_A_VERTEX;
    uint16_t *joints = LK_NEW(context, &arena, uint16_t, size);
    float *weights = LK_NEW(context, &arena, float, size);
    for (unsigned b = 0; joints && weights && b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        const json_t *slot = json_object_get(slots, bone->mName.data);
        for (unsigned i = 0; slot && i < bone->mNumWeights; i++) {
            size_t at = (size_t)bone->mWeights[i].mVertexId * BONES_OF_A_VERTEX;
            if (at < size) {
                weigh_vertex(joints + at, weights + at, (uint16_t)json_integer_value(slot),
                             bone->mWeights[i].mWeight);
            }
        }
    }
    for (size_t at = 0; joints && weights && at < size; at += BONES_OF_A_VERTEX) {
        normalize_weights(joints + at, weights + at, (uint16_t)json_object_size(slots));
    }
    lk_array_desc array = {
        joints, mesh->mNumVertices, BONES_OF_A_VERTEX, LK_GL_UNSIGNED_SHORT, LK_GL_ARRAY_BUFFER,
        false};
    lk_set_member(context, attributes, "JOINTS_0",
                  json_integer(lk_append_accessor(context, converter->gltf, array)));
    lk_append_attribute(context, converter->gltf, attributes, "WEIGHTS_0", weights,
                        mesh->mNumVertices, BONES_OF_A_VERTEX);
    lk_arena_free(&arena);
}

// All the primitives of a mesh must have `count` targets, so some may not move.
void lk_convert_morphs(lk_converter *converter, const struct aiMesh *mesh, unsigned count,
                       json_t *primitive) {
    lk_context *context = converter->context;
    size_t size = (size_t)mesh->mNumVertices * 3;
    for (unsigned number = 0; number < count && !lk_failed(context); number++) {
        const struct aiAnimMesh *morph =
            number < mesh->mNumAnimMeshes ? mesh->mAnimMeshes[number] : NULL;
        bool moves = morph && morph->mVertices && morph->mNumVertices == mesh->mNumVertices;
        float *moved = LK_NEW(context, &converter->scratch, float, size);
        for (size_t i = 0; moved && moves && i < mesh->mNumVertices; i++) {
            moved[i * 3] = morph->mVertices[i].x - mesh->mVertices[i].x;
            moved[i * 3 + 1] = morph->mVertices[i].y - mesh->mVertices[i].y;
            moved[i * 3 + 2] = morph->mVertices[i].z - mesh->mVertices[i].z;
        }
        if (moved && lk_check_floats(context, "a morph target", moved, size, LK_ANY_FLOAT)) {
            json_t *target = json_object();
            lk_append_attribute(context, converter->gltf, target, "POSITION", moved,
                                mesh->mNumVertices, 3);
            lk_append_item(context, primitive, "targets", target);
        }
        lk_release(&converter->scratch, moved);
    }
}
