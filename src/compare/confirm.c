#include "compare/confirm.h"

#include "compare/write.h"

enum { CHECK_SECONDS = 60 };

char *direction_write(const Direction *direction, const Draft *draft, unsigned side,
                      const char *title, const char *const *comments, GError **error)
{
    const Alphabet *alphabet = direction->alphabet;
    const Language *language = alphabet->sides[side].language;
    return write_test(
        &(Writing){language, draft, side, title, comments, alphabet->levels & language->levels},
        error);
}

CheckOptions direction_check_options(const Direction *direction)
{
    return (CheckOptions){direction->engine, .timeout_seconds = CHECK_SECONDS, .verdict_only = true,
                          .witnesses = WITNESSES_OF_CONDITION};
}

bool checked_init(Checked *checked, const Direction *direction, unsigned side, const char *text,
                  GError **error)
{
    const Alphabet *alphabet = direction->alphabet;
    CheckOptions options = direction_check_options(direction);
    checked->test = alphabet_read_test(alphabet, side, text, error);
    checked->outcomes = checked->test ? test_check(checked->test, alphabet->options.library,
                                                   alphabet->sides[side].name, &options, error)
                                      : NULL;
    return checked->outcomes != NULL;
}

void checked_clear(Checked *checked)
{
    g_clear_pointer(&checked->outcomes, outcomes_free);
    g_clear_pointer(&checked->test, test_free);
}

static bool decide(Checked *checked, const Direction *direction, const Draft *draft, unsigned side)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = direction_write(direction, draft, side, "draft", NULL, &error);
    return text && checked_init(checked, direction, side, text, &error) &&
           checked->outcomes->status == OUTCOMES_COMPLETE;
}

DifferenceKind confirm(const Direction *direction, const Draft *draft)
{
    g_auto(Checked) allowing = {0};
    g_auto(Checked) forbidding = {0};
    if (!decide(&allowing, direction, draft, direction->allowing) ||
        !allowing.outcomes->can_satisfy ||
        !decide(&forbidding, direction, draft, !direction->allowing))
        return DIFFERENCE_NONE;
    if (forbidding.outcomes->has_race)
        return DIFFERENCE_UNDEFINED;
    if (allowing.outcomes->has_race)
        return DIFFERENCE_RACE;
    return forbidding.outcomes->can_satisfy ? DIFFERENCE_NONE : DIFFERENCE_OUTCOME;
}

/* Whether another thread reads what the step writes. */
static bool is_read_elsewhere(const Draft *draft, const DraftStep *write)
{
    for (const DraftStep *step = draft->steps; step < draft->steps + draft->step_count; step++) {
        if (write->written && step->thread != write->thread && step->location == write->location &&
            step->read == write->written)
            return true;
    }
    return false;
}

/* A guard on a write is a dependency too, and may forbid the outcome. So `spares_writes` puts each
 * guard after the writes that the outcome needs. */
static Draft with_guards(const Draft *draft, bool spares_writes)
{
    Draft guarded = *draft;
    for (unsigned read = 0; read < draft->step_count; read++) {
        unsigned end = read + 1, first = end;
        for (; end < draft->step_count && draft->steps[end].thread == draft->steps[read].thread;
             end++)
            first = spares_writes && is_read_elsewhere(draft, &draft->steps[end]) ? end + 1 : first;
        if (first < end)
            guarded.steps[first].guards |= 1U << read;
    }
    draft_tidy(&guarded);
    return guarded;
}

static DifferenceKind confirm_guarding(const Direction *direction, Draft *draft)
{
    Draft unguarded = *draft;
    DifferenceKind best = confirm(direction, draft);
    /* With no way to write a guard, it stays open whether the race could be kept away. */
    for (unsigned side = 0; side < 2 && best == DIFFERENCE_UNDEFINED; side++) {
        if (direction->alphabet->sides[side].language->layout == LAYOUT_CALLS)
            return DIFFERENCE_NONE;
    }
    for (int spares_writes = 0; spares_writes < 2; spares_writes++) {
        if (best == DIFFERENCE_NONE || best == DIFFERENCE_OUTCOME)
            break;
        Draft guarded = with_guards(&unguarded, spares_writes);
        DifferenceKind kind = confirm(direction, &guarded);
        if (kind > best) {
            best = kind;
            *draft = guarded;
        }
    }
    return best;
}

static unsigned count_writes(const Draft *draft, unsigned location)
{
    unsigned count = 0;
    for (const DraftStep *step = draft->steps; step < draft->steps + draft->step_count; step++)
        count += step->written && step->location == location;
    return count;
}

/* Such an update adds what its value lacks of the one that it reads. The steps before `first` have
 * been settled. */
static DifferenceKind confirm_from(const Direction *direction, Draft *draft, unsigned first)
{
    const DraftStep *step = &draft->steps[first];
    if (first == draft->step_count)
        return confirm_guarding(direction, draft);
    if (step->instruction->has_result || !instruction_reads(step->instruction))
        return confirm_from(direction, draft, first + 1);
    Draft given = *draft;
    DifferenceKind best = DIFFERENCE_NONE;
    for (unsigned value = 0;
         value <= count_writes(&given, given.steps[first].location) && best != DIFFERENCE_OUTCOME;
         value++) {
        Draft guess = given;
        guess.steps[first].read = value;
        DifferenceKind kind = confirm_from(direction, &guess, first + 1);
        if (kind > best) {
            best = kind;
            *draft = guess;
        }
    }
    return best;
}

DifferenceKind confirm_completing(const Direction *direction, Draft *draft)
{
    return confirm_from(direction, draft, 0);
}
