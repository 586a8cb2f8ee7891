/* The whole library. Each part uses those before it. */
/* clang-format off */
#include "primitives.h"
#include "libc.c"
#include "locks.c"
#include "waits.c"
#include "threads.c"
#include "libstdc++.c"
#include "containers.c"
