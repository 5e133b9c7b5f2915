#include "support/check.h"

#include <math.h>

void check_near(double value, double expected, double within, const char *what, const char *file,
                int line) {
    if (!(fabs(value - expected) <= within)) {
        print_error("%s is %.9g, not %.9g within %.3g\n", what, value, expected, within);
        _fail(file, line);
    }
}

double next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) / 9007199254740992.0;
}
