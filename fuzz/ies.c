// IES files. A profile that is accepted must be one that the kernels can look up.
#include "import/ies.h"

#include <math.h>
#include <stdlib.h>

static bool rises(const float *angles, uint32_t count) {
    bool rising = count >= 2;
    for (uint32_t i = 1; i < count; i++) {
        rising = rising && angles[i] >= angles[i - 1];
    }
    return rising;
}

static bool is_sound(const lk_light_profile *profile) {
    bool sound = isfinite(profile->peak) && profile->solid_angle < 8 * M_PI &&
                 rises(profile->numbers, profile->vertical_count) &&
                 rises(profile->numbers + profile->vertical_count, profile->horizontal_count);
    for (size_t i = profile->vertical_count + profile->horizontal_count;
         i < lk_profile_size(profile); i++) {
        sound = sound && profile->numbers[i] >= 0 && profile->numbers[i] <= 1;
    }
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lk_context context = {0};
    lk_arena arena = {0};
    lk_light_profile profile;
    bool decoded = lk_decode_ies(&context, &arena, (lk_bytes){(uint8_t *)data, size}, &profile);
    if (decoded == lk_failed(&context) || (decoded && !is_sound(&profile))) {
        abort();
    }
    lk_arena_free(&arena);
    return 0;
}
