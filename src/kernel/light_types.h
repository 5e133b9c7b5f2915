// Lights as host and kernels share them.
#ifndef LK_KERNEL_LIGHT_TYPES_H
#define LK_KERNEL_LIGHT_TYPES_H

#include "kernel/vector.h"

#endif
