// This is no OpenMP task, because loops within a parallel region would get one thread each.
#include "base/errand.h"

static void *run_errand(void *data) {
    const lk_errand *errand = data;
    errand->work(errand->data);
    return NULL;
}

void lk_start_errand(lk_errand *errand, void (*work)(void *), void *data) {
    *errand = (lk_errand){.work = work, .data = data};
    errand->under_way = pthread_create(&errand->thread, NULL, run_errand, errand) == 0;
    if (!errand->under_way) {
        work(data);
    }
}

void lk_await_errand(lk_errand *errand) {
    if (errand->under_way) {
        pthread_join(errand->thread, NULL);
        errand->under_way = false;
    }
}
