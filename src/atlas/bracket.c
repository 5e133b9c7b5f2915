#include "atlas/bracket.h"

#include <math.h>

static const double CLOSE_ENOUGH = 1.015;
static const double BLIND_STEP = 1.4;

enum {
    // After this many, guesses are no longer trusted, and the first fit ends the search.
    PATIENCE = 8,
};

lk_bracket lk_start_bracket(double most, double least) {
    return (lk_bracket){.next = 1, .least = least, .most = most};
}

static double step_from(const lk_bracket *b, double guess) {
    bool trusted = guess > 0 && b->tries < PATIENCE;
    if (b->fitting == 0) {
        return fmax(trusted ? fmin(guess, b->failing / CLOSE_ENOUGH) : b->failing / BLIND_STEP,
                    b->least);
    }
    if (b->failing == 0) {
        return fmin(trusted ? fmax(guess, b->fitting * CLOSE_ENOUGH) : b->fitting * BLIND_STEP,
                    b->most);
    }
    double margin = sqrt(CLOSE_ENOUGH);
    bool inside = trusted && guess > b->fitting * margin && guess < b->failing / margin;
    return inside ? guess : sqrt(b->fitting * b->failing);
}

bool lk_narrow_bracket(lk_bracket *b, bool fits, double guess) {
    if (b->next == b->fitting) {
        return false;
    }
    b->tries++;
    *(fits ? &b->fitting : &b->failing) = b->next;
    if (b->fitting == 0) {
        b->next = step_from(b, guess);
        return b->failing > b->least;
    }
    bool settled = b->tries >= PATIENCE || b->fitting >= b->most ||
                   (b->failing > 0 && b->failing <= b->fitting * CLOSE_ENOUGH * 1.001) ||
                   (fits && guess > 0 && guess < b->fitting * CLOSE_ENOUGH);
    b->next = settled ? b->fitting : step_from(b, guess);
    return !(settled && fits);
}
