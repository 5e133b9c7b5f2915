// Progress on standard error, and Ctrl-C.
#ifndef LK_CLI_PROGRESS_H
#define LK_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct lk_progress_mark {
    double time; // seconds
    double done;
} lk_progress_mark;

typedef struct lk_progress_display {
    bool on_terminal;
    bool loading;
    lk_progress_mark paced_from, shown;
    int bar_length; // characters to erase
} lk_progress_display;

// From now on Ctrl-C makes lk_show_progress return false. A second one ends the program.
lk_progress_display lk_start_progress(void);

// An lk_progress_fn, whose `user` is the display.
bool lk_show_progress(void *user, const char *stage, double done);

// Erases the bar.
void lk_end_progress(lk_progress_display *display);

#endif
