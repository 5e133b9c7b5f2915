#include "bake/progress.h"

#include <math.h>

static bool relay_progress(void *user, const char *stage, double done) {
    lk_progress_relay *relay = user;
    relay->done = fmax(relay->done, fmin(done, 0.999));
    return relay->progress(relay->user, stage, relay->done);
}

lk_context lk_relayed_context(lk_progress_relay *relay, uint32_t threads) {
    return (lk_context){
        .threads = (int)threads,
        .progress = relay->progress ? relay_progress : NULL,
        .progress_user = relay,
    };
}

void lk_relay_completion(const lk_progress_relay *relay, const char *stage) {
    if (relay->progress) {
        relay->progress(relay->user, stage, 1);
    }
}
