// How much memory there is, so that a job past it is refused before it starts.
#ifndef LK_BASE_CAPACITY_H
#define LK_BASE_CAPACITY_H

#include "base/context.h"

// Bytes: the least of the machine's memory, the process's limits and its control groups' limits.
double lk_usable_memory(void);

// Fails with "WHAT would need about 3.1 GB of memory, and there are 2 GB; REMEDY".
bool lk_check_memory(lk_context *context, double bytes, const char *what, const char *remedy);

#endif
