#include "guard.h"

#include "cli.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

// Reading may take so much, and more for each megabyte of the file.
#define LEAST_MEGABYTES 1024.0
#define MEGABYTES_FOR_EACH 200.0
#define LEAST_SECONDS 60.0
#define SECONDS_FOR_EACH 20.0

#ifdef __APPLE__
#define PEAK_UNITS_IN_A_MEGABYTE 1e6
#else
#define PEAK_UNITS_IN_A_MEGABYTE 1e3
#endif

enum {
    TICK_MICROSECONDS = 20000,
    HANDLER_STACK_SIZE = 1 << 17,
};

static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGPROF};

enum {
    SIGNAL_COUNT = sizeof signals / sizeof signals[0],
};

// A signal handler can reach nothing but globals.
static struct {
    char path[LK_LINE_SIZE];
    double most_megabytes, ticks_left;
    struct sigaction earlier[SIGNAL_COUNT];
    stack_t earlier_stack;
    char stack[HANDLER_STACK_SIZE]; // for when Assimp has used up the real one
} guard;

static double peak_megabytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / PEAK_UNITS_IN_A_MEGABYTE;
}

static void give_up(const char *reason) {
    const char *parts[] = {"luxkiln: ", guard.path, reason,
                           ", so it is probably damaged; export it again, best as glTF\n"};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0) {
            break;
        }
    }
    _exit(LK_EXIT_FAILED);
}

static void on_signal(int number) {
    if (number != SIGPROF) {
        give_up(": Assimp crashed on this file");
    } else if (peak_megabytes() > guard.most_megabytes) {
        give_up(": Assimp took far more memory than this file's size explains");
    } else if (guard.ticks_left-- < 0) {
        give_up(": Assimp took far more time than this file's size explains");
    }
}

static void set_timer(suseconds_t microseconds) {
    struct itimerval timer = {.it_interval.tv_usec = microseconds,
                              .it_value.tv_usec = microseconds};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static void start_guarding(const char *path) {
    struct stat status = {0};
    double megabytes = stat(path, &status) == 0 ? (double)status.st_size / 1e6 : 0;
    snprintf(guard.path, sizeof guard.path, "%s", path);
    lk_blank_controls(guard.path);
    guard.most_megabytes = peak_megabytes() + LEAST_MEGABYTES + MEGABYTES_FOR_EACH * megabytes;
    guard.ticks_left = (LEAST_SECONDS + SECONDS_FOR_EACH * megabytes) * 1e6 / TICK_MICROSECONDS;

    sigaltstack(&(stack_t){.ss_sp = guard.stack, .ss_size = sizeof guard.stack},
                &guard.earlier_stack);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &action, &guard.earlier[i]);
    }
    set_timer(TICK_MICROSECONDS);
}

void lk_guard_reading(void *user, const char *path) {
    (void)user;
    if (path) {
        start_guarding(path);
        return;
    }
    set_timer(0);
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &guard.earlier[i], NULL);
    }
    sigaltstack(&guard.earlier_stack, NULL);
}
