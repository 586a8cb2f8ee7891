/* test.h: a test file, read, and what it expects of each model. */
#pragma once

#include "check/outcomes.h"
#include "lang/c/linux/linux.h"
#include "lang/llvm/module.h"

typedef struct {
    const Dialect *dialect;
    Program *program;
} Test;

/* How the dialects that have options are read. */
typedef struct {
    IrOptions ir;
    LinuxOptions kernel;
    /* The model comes with a bell file, which says what LISA's annotations are. */
    bool has_bell;
} TestOptions;

/* `options` may be NULL. */
Test *test_new(const Source *source, GError **error);
Test *test_with_options(const Source *source, const TestOptions *options, GError **error);
Test *test_read(const char *path, const TestOptions *options, GError **error);
void test_free(Test *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Test, test_free)

/* Under the model of that name, or the default if it is NULL. The mapping in `options` is ignored.
 * The result borrows the test and the library. */
Outcomes *test_check(const Test *test, ModelLibrary *library, const char *model,
                     const CheckOptions *options, GError **error);

/* Warns of each `expect` that seems to be meant for one of `models`, which are strings, but names a
 * .cat file that does not exist. */
void test_warn_of_misnamed_models(Test *test, const GPtrArray *models);

/* Fails, with a located error, if the outcomes contradict an `expect` for their model. After a
 * time-out, only what was found can do so. */
bool test_meets_expectations(const Test *test, const Outcomes *outcomes, GError **error);

/* No execution finishes, and the test says that none does. */
bool test_deadlocks_as_expected(const Test *test, const Outcomes *outcomes);

/* As dialect_pair, and tells the library if the test relies on a guess about the model. */
bool test_pair(const Test *test, ModelLibrary *library, const char *model, Pairing *pairing,
               GError **error);
