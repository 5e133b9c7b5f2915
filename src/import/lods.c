// Levels of detail by name: Rock_LOD0, Rock_LOD1 and so on, side by side or one below the other.
// A node that is no level belongs to the level of the node above it.
#include "import/importer.h"

#include "base/sort.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

enum {
    UNNUMBERED = -1,
};

typedef struct level_name {
    uint64_t stem;  // a hash of the rest of the name
    uint64_t group; // of the stem and the node that the levels hang from
    long number;
    uint64_t copy;  // the number that Blender added, or 0
    bool has_shape; // a mesh of its own, or in a child that is no level
} level_name;

static size_t digits_before(const char *name, size_t end) {
    size_t count = 0;
    while (count < end && isdigit((unsigned char)name[end - 1 - count])) {
        count++;
    }
    return count;
}

// Blender adds .001 to the name of a copy.
static size_t length_without_copy_number(const char *name) {
    size_t length = strlen(name);
    size_t digits = digits_before(name, length);
    return digits > 0 && digits < length && name[length - digits - 1] == '.' ? length - digits - 1
                                                                             : length;
}

static level_name read_name(const char *name) {
    static const char mark[] = "_LOD";
    size_t length = length_without_copy_number(name);
    size_t digits = digits_before(name, length);
    size_t suffix = strlen(mark) + digits;
    level_name level = {.number = UNNUMBERED,
                        .copy = name[length] ? strtoull(name + length + 1, NULL, 10) : 0};
    if (digits > 0 && suffix <= length &&
        strncasecmp(name + length - suffix, mark, strlen(mark)) == 0) {
        level.number = strtol(name + length - digits, NULL, 10);
        length -= suffix;
    }
    level.stem = XXH3_64bits(name, length);
    return level;
}

static void name_levels(const lk_importer *importer, level_name *names) {
    for (size_t i = 0; i < importer->node_count; i++) {
        const lk_placed_node *node = &importer->nodes[i];
        names[i] = read_name(lk_item_name(node->json));
        names[i].has_shape = json_object_get(node->json, "mesh");
        // A saved bake moves a large mesh into child nodes.
        if (node->parent && names[i].has_shape && names[i].number == UNNUMBERED) {
            names[node->parent - importer->nodes].has_shape = true;
        }
    }
    for (size_t i = 0; i < importer->node_count; i++) {
        const lk_placed_node *node = &importer->nodes[i];
        const level_name *above = node->parent ? &names[node->parent - importer->nodes] : NULL;
        uint64_t parent = node->parent ? node->parent->index + 1 : 0;
        names[i].group = above && above->stem == names[i].stem && above->has_shape
                             ? above->group
                             : XXH3_64bits_withSeed(&parent, sizeof parent, names[i].stem);
    }
}

static bool check_numbers(const lk_importer *importer, const level_name *names,
                          const uint32_t *members, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (names[members[i]].number >= LK_MAX_LODS) {
            const lk_placed_node *node = &importer->nodes[members[i]];
            lk_fail(importer->context, LK_ERROR_INPUT, "levels of detail end at _LOD%d",
                    LK_MAX_LODS - 1);
            return lk_blame_item(importer->context, "node", node->json, node->index);
        }
    }
    return true;
}

// `levels` has a bit for each that the group has. The finest of them is there from the start.
static void set_level(lk_placed_node *node, uint32_t number, uint32_t levels) {
    uint32_t next = number + 1;
    while (next < LK_MAX_LODS && !(levels >> next & 1)) {
        next++;
    }
    node->has_own_lod = true;
    node->lod = levels & ((1u << number) - 1) ? (uint8_t)number : 0;
    node->replaced_at = next < LK_MAX_LODS ? (uint8_t)next : 0;
}

static void rank_group(lk_placed_node *nodes, const level_name *names, const uint32_t *members,
                       size_t count) {
    uint32_t numbered = 0;
    bool has_plain = false;
    for (size_t i = 0; i < count; i++) {
        long number = names[members[i]].number;
        numbered |= number == UNNUMBERED ? 0 : 1u << number;
        has_plain |= number == UNNUMBERED;
    }
    // Beside Rock_LOD1, a node called Rock is the finest level unless Rock_LOD0 is.
    bool plain_is_finest = has_plain && !(numbered & 1);
    uint32_t levels = numbered | (plain_is_finest ? 1 : 0);
    bool has_several = levels & (levels - 1);
    for (size_t i = 0; has_several && i < count; i++) {
        long number = names[members[i]].number;
        lk_placed_node *node = &nodes[members[i]];
        if ((number != UNNUMBERED || plain_is_finest) && !node->has_own_lod) {
            set_level(node, number == UNNUMBERED ? 0 : (uint32_t)number, levels);
        }
    }
}

// Whether the group has as many nodes at each of its levels, so that all have all their partners.
static bool is_complete(const level_name *names, const uint32_t *members, size_t count) {
    size_t counts[LK_MAX_LODS] = {0};
    size_t plain = 0;
    for (size_t i = 0; i < count; i++) {
        long number = names[members[i]].number;
        *(number == UNNUMBERED ? &plain : &counts[number]) += 1;
    }
    counts[0] = counts[0] > 0 ? counts[0] : plain;
    size_t usual = 0;
    for (size_t level = 0; level < LK_MAX_LODS; level++) {
        usual = usual > 0 ? usual : counts[level];
        if (counts[level] != usual && counts[level] > 0) {
            return false;
        }
    }
    return true;
}

static uint64_t hash_place(const lk_placed_node *node) {
    double millimetres[3];
    for (int axis = 0; axis < 3; axis++) {
        // Adding zero turns -0 into 0.
        millimetres[axis] = round(1000 * node->to_world.rows[axis][3]) + 0.0;
    }
    return XXH3_64bits(millimetres, sizeof millimetres);
}

// How the copies of an object are told apart, where they do not all have the same levels.
typedef enum pairing {
    BY_GROUP,
    BY_PLACE,
    BY_COPY_NUMBER,
} pairing;

typedef struct ranker {
    lk_importer *importer;
    level_name *names;
    uint64_t *keys;
    uint32_t *order;
} ranker;

// Ranks `count` nodes from place `first` of the order, whose keys it uses up.
// NOLINTNEXTLINE(misc-no-recursion): `by` rises
static bool rank_nodes(const ranker *r, size_t first, size_t count, pairing by) {
    for (size_t i = first; i < first + count; i++) {
        const level_name *name = &r->names[r->order[i]];
        r->keys[i] = by == BY_GROUP   ? name->group
                     : by == BY_PLACE ? hash_place(&r->importer->nodes[r->order[i]])
                                      : name->copy;
    }
    bool ranked = lk_sort_by_key(r->importer->context, r->keys + first, r->order + first, count);
    for (size_t end = first + count, length = 0; ranked && first < end; first += length) {
        length = lk_run_length(r->keys + first, end - first);
        const uint32_t *members = r->order + first;
        if (length == 1) {
            continue;
        }
        ranked = check_numbers(r->importer, r->names, members, length);
        if (ranked && (by == BY_COPY_NUMBER || is_complete(r->names, members, length))) {
            rank_group(r->importer->nodes, r->names, members, length);
        } else if (ranked) {
            ranked = rank_nodes(r, first, length, by + 1);
        }
    }
    return ranked;
}

// A coarse level that found no partner is baked as an ordinary node, and shades its namesakes.
static bool warn_of_strays(const ranker *r) {
    lk_context *context = r->importer->context;
    size_t count = r->importer->node_count;
    for (size_t i = 0; i < count; i++) {
        r->keys[i] = r->names[r->order[i]].stem;
    }
    bool sorted = lk_sort_by_key(context, r->keys, r->order, count);
    for (size_t first = 0, length = 0; sorted && first < count; first += length) {
        length = lk_run_length(r->keys + first, count - first);
        const lk_placed_node *stray = NULL;
        bool has_finest = false;
        for (const uint32_t *i = r->order + first; i < r->order + first + length; i++) {
            const lk_placed_node *node = &r->importer->nodes[*i];
            stray = r->names[*i].number > 0 && !node->has_own_lod ? node : stray;
            has_finest |= r->names[*i].number <= 0;
        }
        if (stray && has_finest) {
            lk_warn(context,
                    "node '%s' is baked as an ordinary node, since no finer level of it stands "
                    "beside it; give the levels of one object the same parent and origin",
                    lk_item_name(stray->json));
        }
    }
    return sorted;
}

// A node is there only while the object that it belongs to is. `outer` is that object's level.
static void confine(lk_context *context, lk_placed_node *node, const lk_placed_node *outer) {
    if (!outer) {
        return;
    }
    node->lod = node->lod > outer->lod ? node->lod : outer->lod;
    if (outer->replaced_at > 0 &&
        (node->replaced_at == 0 || outer->replaced_at < node->replaced_at)) {
        node->replaced_at = outer->replaced_at;
    }
    if (node->replaced_at > 0 && node->lod >= node->replaced_at) {
        node->settings.role = LK_ROLE_IGNORED;
        if (node->has_own_lod) {
            lk_warn(
                context,
                "node '%s' is left out, since '%s' above it is not there at its level of detail",
                lk_item_name(node->json), lk_item_name(outer->json));
        }
    }
}

bool lk_import_lods(lk_importer *importer) {
    lk_context *context = importer->context;
    size_t count = importer->node_count;
    ranker r = {
        .importer = importer,
        .names = LK_NEW(context, &importer->scratch, level_name, count),
        .keys = LK_NEW(context, &importer->scratch, uint64_t, count),
        .order = LK_NEW(context, &importer->scratch, uint32_t, count),
    };
    const lk_placed_node **outers =
        LK_NEW(context, &importer->scratch, const lk_placed_node *, count);
    if (!r.names || !r.keys || !r.order || !outers) {
        return false;
    }
    name_levels(importer, r.names);
    for (uint32_t i = 0; i < count; i++) {
        r.order[i] = i;
    }
    if (!rank_nodes(&r, 0, count, BY_GROUP) || !warn_of_strays(&r)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        lk_placed_node *node = &importer->nodes[i];
        size_t parent = node->parent ? (size_t)(node->parent - importer->nodes) : i;
        bool is_below_its_finer =
            node->has_own_lod && r.names[parent].group == r.names[i].group && r.names[i].number > 0;
        outers[i] = is_below_its_finer ? outers[parent] : node->parent;
        confine(context, node, outers[i]);
    }
    return true;
}
