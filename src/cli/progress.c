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
    lk_progress_mark start = {.time = now()};
    return (lk_progress_display){
        .on_terminal = isatty(STDERR_FILENO) != 0,
        .paced_from = start,
        .shown = start,
    };
}

static void estimate_time_left(const lk_progress_display *display, lk_progress_mark mark,
                               char text[ESTIMATE_SIZE]) {
    double seconds = mark.time - display->paced_from.time;
    double gained = mark.done - display->paced_from.done;
    text[0] = '\0';
    if (seconds < 1 || gained < 0.01) {
        return;
    }
    double left = ceil((1 - mark.done) * seconds / gained);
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
static bool is_due(const lk_progress_display *display, lk_progress_mark mark) {
    double waited = mark.time - display->shown.time;
    if (display->on_terminal) {
        return waited >= 0.1;
    }
    return waited >= 2 && mark.done >= display->shown.done + 0.1;
}

static void show(lk_progress_display *display, const char *stage, lk_progress_mark mark) {
    char estimate[ESTIMATE_SIZE];
    estimate_time_left(display, mark, estimate);
    char text[2 * ESTIMATE_SIZE];
    snprintf(text, sizeof text, "%3d%% %s%s", (int)(mark.done * 100), stage, estimate);
    if (display->on_terminal) {
        draw_bar(display, text, mark.done);
    } else {
        fprintf(stderr, "%s\n", text);
    }
    display->shown = mark;
}

bool lk_show_progress(void *user, const char *stage, double done) {
    lk_progress_display *display = user;
    lk_progress_mark mark = {now(), done};
    // The stages before the solver say little about its pace.
    if (done < 0.1) {
        display->paced_from = mark;
    }
    // Silence while loading keeps an error about the input to one line. Unwrapping can refuse the
    // input too, and a log cannot take a line back as a terminal does.
    bool loading = strcmp(stage, "import") == 0 || strcmp(stage, "device") == 0 ||
                   (!display->on_terminal && strcmp(stage, "unwrap") == 0);
    if (!loading && (display->loading || is_due(display, mark))) {
        show(display, stage, mark);
    }
    display->loading = loading;
    return !interrupted;
}

void lk_end_progress(lk_progress_display *display) {
    if (display->bar_length > 0) {
        // Two more, for the ^C that a terminal echoes.
        fprintf(stderr, "\r%*s\r", display->bar_length + 2, "");
        display->bar_length = 0;
    }
}
