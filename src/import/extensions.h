// What each glTF extension means for a bake.
#ifndef LK_IMPORT_EXTENSIONS_H
#define LK_IMPORT_EXTENSIONS_H

#include "import/fields.h"

// Refuses a document that requires an extension without which the bake would be wrong.
bool lk_check_required_extensions(lk_context *context, const json_t *root);

// Warns of each optional extension that changes the light but is not read.
void lk_warn_of_ignored_extensions(lk_context *context, const json_t *root);

#endif
