// Assimp is large, and damaged files can crash it or keep it going for ever.
#ifndef LK_CLI_GUARD_H
#define LK_CLI_GUARD_H

// An lk_watch_fn. While `path` is being read, a crash, or far more memory or time than its size
// explains, ends the program with an error that names it.
void lk_guard_reading(void *user, const char *path);

#endif
