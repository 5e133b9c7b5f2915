// The settings of lights, materials and nodes are kept in the document, so that a saved model bakes
// the same again. This *record* is asset.extras.luxkiln.settings, in glTF's units and axes:
//     {"falloff": "squared", "lights": {"rules": [["Lamp*", {"ies": "0"}]], "profiles": {"0":
//     ...}}}
// It names no file: `ies` is the key of an IES file's text in "profiles".
#ifndef LK_IMPORT_RECORD_H
#define LK_IMPORT_RECORD_H

#include "scene/settings.h"

// NULL if the document has none.
json_t *lk_record_of(const json_t *root);

// The document's record with the settings laid over it, or NULL on failure. It reads IES files.
json_t *lk_make_record(lk_context *context, const json_t *root, const lk_settings *settings);

// Takes over `record`, and puts it in place of the document's. An empty one leaves no trace.
bool lk_keep_record(lk_context *context, json_t *root, json_t *record);

// Other settings can be applied between a bake and its saving. So the scene notes the record that
// it was decoded with, and that text, which may be NULL, goes back into the model that is saved.
bool lk_describe_record(lk_context *context, const json_t *root, lk_scene_data *scene);
bool lk_restore_record(lk_context *context, json_t *root, const char *text);

// asset.extras.luxkiln.level says what the settings did to the model files when they were loaded.
// The second call takes over `level`.
json_t *lk_level_of(const json_t *root);
void lk_keep_level(lk_context *context, json_t *root, json_t *level);

bool lk_read_conventions(lk_context *context, const json_t *root, lk_conventions *conventions);

// Puts the record's place before the error, and returns false.
bool lk_blame_record(lk_context *context);

#endif
