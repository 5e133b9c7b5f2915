// A search for the largest scale at which something fits, where each try is costly.
#ifndef LK_ATLAS_BRACKET_H
#define LK_ATLAS_BRACKET_H

#include <stdbool.h>

typedef struct lk_bracket {
    double next;             // the scale to try; the first is 1
    double least, most;      // that may be tried
    double fitting, failing; // the largest and smallest so far; 0: none
    int tries;
} lk_bracket;

lk_bracket lk_start_bracket(double most, double least);

// Takes the result at `next`, and returns whether to try again. The last try is the answer: it
// fits unless nothing does. `guess` is a scale that might just fit, or 0.
bool lk_narrow_bracket(lk_bracket *bracket, bool fits, double guess);

#endif
