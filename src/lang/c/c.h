/* c.h: litmus tests whose threads are functions in C or in OpenCL C. */
#pragma once

#include "lang/dialect.h"

extern const Dialect c_dialect;
extern const Dialect opencl_dialect;
