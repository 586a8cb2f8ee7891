/* annotations.h: holds a test to what its model's bell file declares. */
#pragma once

#include "lang/dialect.h"

/* A tag that the model has never heard of would quietly order nothing, so it is an error. */
bool annotations_are_declared(const Program *program, const Pairing *pairing, GError **error);
