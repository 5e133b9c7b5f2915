#include "import/foreign/converter.h"

#include <string.h>

const char *lk_convert_name(lk_converter *converter, const char *name) {
    return lk_name_as_text(converter->context, &converter->scratch, name, strlen(name));
}

void lk_remember(lk_converter *converter, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(object, key, value) != 0) {
        lk_fail(converter->context, LK_ERROR_MEMORY, "out of memory for the model's names");
    }
}

const void *lk_find_metadata(const struct aiMetadata *metadata, const char *key,
                             aiMetadataType type) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        if (metadata->mValues[i].mType == type && strcmp(metadata->mKeys[i].data, key) == 0) {
            return metadata->mValues[i].mData;
        }
    }
    return NULL;
}

lk_affine lk_convert_matrix(const struct aiMatrix4x4 *matrix) {
    return (lk_affine){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                        {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                        {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}

void lk_set_watched(const lk_model_source *source, bool watched) {
    if (source->watch) {
        source->watch(source->watch_user, watched ? source->path : NULL);
    }
}
