#include "base/capacity.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Less than this is not worth asking the system about.
static const double SURELY_THERE = 32e6;

static double process_limit(int resource) {
    struct rlimit limit;
    bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? (double)limit.rlim_cur : INFINITY;
}

// A group without a limit has no such file, or "max" in it.
static double limit_in_file(const char *path) {
    char text[32] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        fgets(text, sizeof text, file);
        fclose(file);
    }
    double limit = strtod(text, NULL);
    return limit > 0 ? limit : INFINITY;
}

// The groups above bind too. In a container, the root is the container's own group.
static double limit_of_group(const char *root, char *group, const char *file) {
    double least = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = 0;
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        least = fmin(least, limit_in_file(path));
    }
    return least;
}

// See cgroups(7). Version 2 has the line "0::GROUP", and version 1 "N:memory:GROUP".
static double control_group_limit(void) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) {
        return INFINITY;
    }
    double least = INFINITY;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        char *group = strchr(line, '/');
        if (group && strstr(line, "0::/") == line) {
            least = fmin(least, limit_of_group("/sys/fs/cgroup", group, "memory.max"));
        } else if (group && strstr(line, ":memory:/")) {
            least = fmin(least,
                         limit_of_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
        }
    }
    fclose(groups);
    return least;
}

double lk_usable_memory(void) {
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double own = fmin(process_limit(RLIMIT_AS), process_limit(RLIMIT_DATA));
    return fmin(physical, fmin(own, control_group_limit()));
}

bool lk_check_memory(lk_context *context, double bytes, const char *what, const char *remedy) {
    double usable = bytes < SURELY_THERE ? SURELY_THERE : lk_usable_memory();
    return bytes <= usable ||
           lk_fail(context, LK_ERROR_MEMORY,
                   "%s would need about %.3g GB of memory, and there are %.3g GB; %s", what,
                   bytes / 1e9, usable / 1e9, remedy);
}
