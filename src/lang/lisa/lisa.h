/* lisa.h: herd's generic assembly language LISA, with the annotations of the HSA model. */
#pragma once

#include "lang/dialect.h"

extern const Dialect lisa_dialect;

/* LISA with whatever annotations a bell file declares, in place of HSA's. */
extern const Dialect bell_dialect;
extern const Vocabulary bell_vocabulary;
