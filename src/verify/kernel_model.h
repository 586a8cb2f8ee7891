/* kernel_model.h: the model under which a kernel is run. What holds of it follows from its
 * definitions, never from its name. */
#pragma once

#include "cat/model.h"

/* As model_library_get. A model that says just what ptx.cat does stands from then on for
 * ptx-kernels.cat, its form for kernels. */
const Model *kernel_model_get(ModelLibrary *library, const char *name, GError **error);

/* Whether it says just what one of the models does for which single_run.h holds. */
bool kernel_model_suits_single_run(const Model *model);
