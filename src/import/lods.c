// Levels of detail by name: Rock_LOD0, Rock_LOD1 and so on, side by side or one below the other.
// A node that is no level belongs to the level of the node above it.
#include "import/importer.h"

#include "base/sort.h"

#include <ctype.h>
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
    if (digits == 0 || suffix > length ||
        strncasecmp(name + length - suffix, mark, strlen(mark)) != 0) {
        return (level_name){.stem = XXH3_64bits(name, length), .number = UNNUMBERED};
    }
    return (level_name){.stem = XXH3_64bits(name, length - suffix),
                        .number = strtol(name + length - digits, NULL, 10)};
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

bool lk_import_lods(lk_importer *importer) {
    lk_context *context = importer->context;
    size_t count = importer->node_count;
    level_name *names = LK_NEW(context, &importer->scratch, level_name, count);
    uint64_t *groups = LK_NEW(context, &importer->scratch, uint64_t, count);
    uint32_t *order = LK_NEW(context, &importer->scratch, uint32_t, count);
    if (!names || !groups || !order) {
        return false;
    }
    name_levels(importer, names);
    for (uint32_t i = 0; i < count; i++) {
        groups[i] = names[i].group;
        order[i] = i;
    }
    if (!lk_sort_by_key(context, groups, order, count)) {
        return false;
    }
    for (size_t first = 0, length = 0; first < count; first += length) {
        length = lk_run_length(groups + first, count - first);
        if (length == 1) {
            continue;
        }
        if (!check_numbers(importer, names, order + first, length)) {
            return false;
        }
        rank_group(importer->nodes, names, order + first, length);
    }
    for (lk_placed_node *node = importer->nodes; node < importer->nodes + count; node++) {
        if (!node->has_own_lod && node->parent) {
            node->lod = node->parent->lod;
            node->replaced_at = node->parent->replaced_at;
        }
    }
    return true;
}
