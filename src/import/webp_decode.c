#include "import/codecs.h"

#include "import/fields.h"

#include <webp/decode.h>

bool lk_decode_webp_into(lk_context *context, lk_bytes file, lk_scene_image *image) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK) {
        return LK_REFUSE(context, "bad WebP image: its header is damaged or truncated");
    }
    if (features.has_animation) {
        return LK_REFUSE(context, "an animated WebP image cannot be a texture");
    }
    image->width = (uint32_t)features.width;
    image->height = (uint32_t)features.height;
    size_t size = (size_t)image->width * image->height * 4;
    return !image->pixels ||
           WebPDecodeRGBAInto(file.data, file.size, image->pixels, size, features.width * 4) ||
           LK_REFUSE(context, "bad WebP image: it is damaged or truncated");
}
