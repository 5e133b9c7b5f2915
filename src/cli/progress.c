#include "progress.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    ESTIMATE_SIZE = 40,
};

// The program's one global: a signal handler can reach nothing else.
static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    interrupted = 1;
    signal(number, SIG_DFL);
}

// A signal that the parent ignores, as shells do for background jobs, stays ignored.
static void catch_signal(int number) {
    if (signal(number, interrupt) == SIG_IGN) {
        signal(number, SIG_IGN);
    }
}

static double now(void) {
    struct timespec time = {0};
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

lk_progress_display lk_start_progress(void) {
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    return (lk_progress_display){.on_terminal = isatty(STDERR_FILENO) != 0, .start = now()};
}

// The first stages say little about the solver's pace, so there is no estimate early on.
static void estimate_time_left(double elapsed, double done, char text[ESTIMATE_SIZE]) {
    text[0] = '\0';
    if (done < 0.1 || elapsed < 1) {
        return;
    }
    double left = ceil(elapsed * (1 - done) / done);
    if (left < 100) {
        snprintf(text, ESTIMATE_SIZE, ", about %.0f s left", left);
    } else {
        snprintf(text, ESTIMATE_SIZE, ", about %.0f min left", left / 60);
    }
}

static void draw_bar(lk_progress_display *display, const char *text, double done) {
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < (int)(done * BAR_WIDTH) ? '#' : '-';
    }
    int previous_text_length = display->bar_length - (BAR_WIDTH + 3);
    int width = previous_text_length > 0 ? previous_text_length : 0;
    display->bar_length = fprintf(stderr, "\r[%s] %-*s", bar, width, text) - 1;
}

// A terminal gets ten bars a second. A log gets a line for each tenth of the work, if it is slow.
static bool is_due(const lk_progress_display *display, double time, double done) {
    double waited = time - display->last_time;
    if (!display->started) {
        return true;
    }
    return display->on_terminal ? waited >= 0.1 : waited >= 2 && done >= display->last_done + 0.1;
}

bool lk_show_progress(void *user, const char *stage, double done) {
    lk_progress_display *display = user;
    double time = now();
    bool loading = strcmp(stage, "import") == 0 || strcmp(stage, "device") == 0;
    if (!loading && is_due(display, time, done)) {
        char estimate[ESTIMATE_SIZE];
        estimate_time_left(time - display->start, done, estimate);
        char text[2 * ESTIMATE_SIZE];
        snprintf(text, sizeof text, "%3d%% %s%s", (int)(done * 100), stage, estimate);
        if (display->on_terminal) {
            draw_bar(display, text, done);
        } else {
            fprintf(stderr, "%s\n", text);
        }
        display->started = true;
        display->last_time = time;
        display->last_done = done;
    }
    return !interrupted;
}

void lk_end_progress(lk_progress_display *display) {
    if (display->bar_length > 0) {
        // Two more, for the ^C that a terminal echoes.
        fprintf(stderr, "\r%*s\r", display->bar_length + 2, "");
        display->bar_length = 0;
    }
}
