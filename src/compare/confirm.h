/* confirm.h: what the ordinary checker says of a draft, once it is written and read back. */
#pragma once

#include "compare/alphabet.h"
#include "compare/draft.h"

/* Each is a better example than those before it. */
typedef enum {
    DIFFERENCE_NONE,
    /* The model that was to forbid the outcome finds a race, and so promises nothing. */
    DIFFERENCE_UNDEFINED,
    /* Only the other finds a race. */
    DIFFERENCE_RACE,
    /* Neither finds a race, and only the one allows the outcome. */
    DIFFERENCE_OUTCOME,
} DifferenceKind;

/* Programs on which one side's model may allow more than the other's. */
typedef struct {
    const Alphabet *alphabet;
    unsigned allowing;
    Engine engine;
} Direction;

/* The caller frees the result. `comments` is as in Writing. */
char *direction_write(const Direction *direction, const Draft *draft, unsigned side,
                      const char *title, const char *const *comments, GError **error);

/* A test, and what one model makes of it. */
typedef struct {
    Test *test;
    Outcomes *outcomes;
} Checked;

bool checked_init(Checked *checked, const Direction *direction, unsigned side, const char *text,
                  GError **error);
void checked_clear(Checked *checked);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checked, checked_clear)
CheckOptions direction_check_options(const Direction *direction);

/* A test that cannot be written, read or decided shows no difference. */
DifferenceKind confirm(const Direction *direction, const Draft *draft);
/* For a draft from the solver, which knows one execution and no arithmetic. Adds guards if they
 * keep races away, and finds what each update that has no result must read. */
DifferenceKind confirm_completing(const Direction *direction, Draft *draft);

typedef enum {
    /* An instruction may give way to any that is plainer. */
    SHRINK_FOR_READING,
    /* Only to a weaker one, so that the result is contained in what it was made from. */
    SHRINK_BY_WEAKENING,
} ShrinkStyle;

/* Removes from a draft all that it can while the difference stays as good, which it returns. */
DifferenceKind shrink(const Direction *direction, Draft *draft, DifferenceKind kind,
                      ShrinkStyle style);
