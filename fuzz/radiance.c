#include "hdr_decoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return lk_fuzz_hdr_decoder(lk_decode_radiance, data, size);
}
