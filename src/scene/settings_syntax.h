// The text of a settings file: JSON, with its usual slips named.
#ifndef LK_SCENE_SETTINGS_SYNTAX_H
#define LK_SCENE_SETTINGS_SYNTAX_H

#include "base/files.h"

#include <jansson.h>

enum {
    LK_MAX_SETTINGS_SIZE = 1 << 26,
};

#define LK_BACKSLASH_ADVICE "in JSON a backslash starts an escape, so write / or \\\\ in paths"

// NULL on failure.
json_t *lk_parse_settings(lk_context *context, lk_bytes contents);

#endif
