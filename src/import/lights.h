// What the files that read, change and build lights share.
#ifndef LK_IMPORT_LIGHTS_H
#define LK_IMPORT_LIGHTS_H

#include "import/rules.h"

#define LK_PUNCTUAL_LIGHTS "KHR_lights_punctual"
#define LK_AREA_LIGHTS "EXT_lights_area"
#define LK_IES_LIGHTS "EXT_lights_ies"

#define LK_LEAST_LIGHT_SIDE 1e-6 // metres

typedef struct lk_light_importer {
    lk_importer *importer;
    lk_conventions conventions;
    lk_rule_book book;
    json_t *profile_numbers; // of those that have been decoded, by the address of their JSON
    size_t profile_bytes;
} lk_light_importer;

// A light before its settings are applied.
typedef struct lk_light_draft {
    lk_scene_light light;       // all but its intensity
    double color[3], intensity; // the model's
    lk_light_unit unit;         // likewise
    bool has_given_profile;     // from the settings
    lk_rule settings;           // the sum of those so far
} lk_light_draft;

// Gives the light a profile. `source` is one of EXT_lights_ies's
// lights, or a text in the record.
bool lk_use_profile(lk_light_importer *lights, const json_t *source, lk_light_draft *draft);

// Applies the rules that match, and adds the light to the scene unless it is off.
bool lk_finish_light(lk_light_importer *lights, lk_light_draft *draft);

// Adds a light of the record's "new_lights".
bool lk_add_new_light(lk_light_importer *lights, const lk_rule_book *book, const lk_rule *rule);

// Turns -Z to `direction`, or down if that is 0, and +X towards `x_axis` unless that is 0.
lk_pose lk_aim_light(const double direction[3], const double x_axis[3]);

// Sets the light's three axes from the same.
void lk_orient_light(const double direction[3], const double x_axis[3], lk_scene_light *light);

// Checks the desc, and adds it to the document's list of such lights. Returns the "extensions" of a
// node that uses it, or NULL on failure.
json_t *lk_gltf_define_light(lk_context *context, lk_gltf *gltf, const lk_light_desc *desc);

#endif
