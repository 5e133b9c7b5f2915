// What the fuzzers of sky images share.
#ifndef LK_FUZZ_HDR_DECODING_H
#define LK_FUZZ_HDR_DECODING_H

#include "import/codecs.h"
#include "import/hdr_values.h"
#include "import/sky/pixel_formats.h"

static inline int lk_fuzz_hdr_decoder(bool (*decode)(lk_context *, lk_arena *, lk_bytes,
                                                     lk_hdr_image *),
                                      const uint8_t *data, size_t size) {
    lk_context context = {.threads = 1};
    lk_arena arena = {0};
    lk_hdr_image image;
    if (decode(&context, &arena, (lk_bytes){(uint8_t *)data, size}, &image)) {
        lk_clean_hdr_values(&context, "input", &image);
    }
    lk_arena_free(&arena);
    return 0;
}

#endif
