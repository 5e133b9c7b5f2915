// Matching names: by pattern, and slips by edit distance (Levenshtein's, with the swap of
// two neighbours counted as one edit).
#include "scene/settings.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_WORD_LENGTH = 47,
    MIN_PART_LENGTH = 4,
};

// After a mismatch only the last star needs to take more, so the time is at most quadratic.
bool lk_name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Of the first MAX_WORD_LENGTH letters.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = smaller(strlen(a), MAX_WORD_LENGTH);
    size_t columns = smaller(strlen(b), MAX_WORD_LENGTH);
    size_t edits[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= MAX_WORD_LENGTH; i++) {
        edits[i][0] = edits[0][i] = i;
    }
    for (size_t i = 1; i <= rows; i++) {
        for (size_t j = 1; j <= columns; j++) {
            size_t best = edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = smaller(best, smaller(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = smaller(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

const char *lk_nearest_name(const char *word, const char *const *names, size_t count) {
    const char *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; word && names && i < count; i++) {
        size_t edits = edit_distance(word, names[i]);
        bool is_part = strlen(word) >= MIN_PART_LENGTH && strstr(names[i], word);
        bool is_close = edits <= (strlen(names[i]) + 1) / 3;
        if ((is_part || is_close) && edits < fewest) {
            nearest = names[i];
            fewest = edits;
        }
    }
    return nearest;
}
