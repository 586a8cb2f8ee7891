/* lisa.h: herd's generic assembly language LISA, with the annotations of the HSA model. */
#pragma once

#include "lang/dialect.h"

extern const Dialect lisa_dialect;
