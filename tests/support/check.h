// cmocka, with the headers that it needs first, and what every test wants beside it.
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Fails on not-a-number too, which cmocka's own comparison lets through.
#define assert_near(value, expected, within)                                                       \
    check_near(value, expected, within, #value, __FILE__, __LINE__)
void check_near(double value, double expected, double within, const char *what, const char *file,
                int line);

// The next of a seeded sequence, from 0 up to but not including 1.
double next_random(uint64_t *state);

#endif
