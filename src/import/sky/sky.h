// Skies in all the shapes that they come in, as the one panorama that the solver knows.
#ifndef LK_IMPORT_SKY_SKY_H
#define LK_IMPORT_SKY_SKY_H

#include "scene/scene.h"

// `path` is as in lk_sky_desc. Errors name the file. The values are finite and not negative.
bool lk_read_sky(lk_context *context, lk_arena *arena, const char *path, lk_hdr_image *panorama);

// Turns the sky about +Y, counter-clockwise from above. Its pixels are replaced within `arena`.
bool lk_rotate_panorama(lk_context *context, lk_arena *arena, double degrees,
                        lk_hdr_image *panorama);

#endif
