/* Memory exists in whole pages. A page is known to exist if the source's run touches it, or if it
 * holds a variable or bytes that are promised to be dereferenceable. */
#include "gate/values/traps.h"

#include "gate/values/addresses.h"
#include "gate/values/calls.h"
#include "gate/values/escapes.h"

static unsigned required_alignment(const Pair *pair, const Step *step)
{
    const Instr *instr = step->instr;
    bool is_atomic =
        instr->kind == INSTR_RMW || instr->is_exclusive || ordering_is_atomic(instr->ordering);
    bool is_strict = is_atomic || pair->subject->function->signature.has_strict_alignment;
    return instr->alignment ? instr->alignment : is_strict ? step_bytes(pair, step) : 1;
}

static bool is_source_access(const Pair *pair, const Match *match, unsigned index)
{
    return match->steps[index].kind != MATCH_ABSENT &&
           side_step(&pair->source, index)->kind != EVENT_FENCE;
}

/* The step of the lowering that performs a source access, if the match has made sure that it covers
 * just those bytes, or else the aligned word that holds them; otherwise NULL. */
static const Step *exact_partner(const Pair *pair, const Match *match, unsigned index)
{
    const Step *source = side_step(&pair->source, index);
    if (match->steps[index].kind != MATCH_PERFORMED)
        return NULL;
    const Step *partner = side_step(&pair->lowered, match->steps[index].partner);
    return step_bytes(pair, partner) == step_bytes(pair, source) ||
                   ordering_is_atomic(source->instr->ordering)
               ? partner
               : NULL;
}

static Term is_misaligned(const Pair *pair, const Match *match, const Step *step)
{
    TermPool *pool = pair->pool;
    unsigned alignment = required_alignment(pair, step);
    for (unsigned i = 0; alignment > 1 && i < side_step_count(&pair->source); i++) {
        const Step *source = side_step(&pair->source, i);
        const Step *partner = exact_partner(pair, match, i);
        if (partner && partner->address == step->address &&
            alignment <= (step_bytes(pair, partner) > step_bytes(pair, source)
                              ? step_bytes(pair, partner)
                              : step_alignment(pair, source)))
            return TERM_FALSE;
    }
    return term_not(
        pool, term_has_value(
                  pool, term_and(pool, step->address, term_constant(pool, 64, alignment - 1)), 0));
}

/* Gathers when the first and the last byte of one access are on a page that is known. */
typedef struct {
    const Pair *pair;
    const Step *step;
    Term is_known[2];
} Pages;

static Term offset_by(TermPool *pool, Term address, uint64_t offset)
{
    return term_binary(pool, OP_ADD, address, term_constant(pool, 64, offset));
}

static Term share_page(TermPool *pool, Term one, Term other)
{
    return term_binary(pool, OP_ULT, term_binary(pool, OP_XOR, one, other),
                       term_constant(pool, 64, PAGE_BYTES));
}

static void add_range(Pages *pages, Term exists, Term first, uint64_t bytes)
{
    TermPool *pool = pages->pair->pool;
    unsigned own_bytes = step_bytes(pages->pair, pages->step);
    first = term_resize(pool, first, 64, false);
    bool is_within = range_is_within(pool, pages->step->address, own_bytes, first, bytes);
    for (unsigned end = 0; bytes > 0 && end < 2; end++) {
        Term byte = offset_by(pool, pages->step->address, end ? own_bytes - 1 : 0);
        Term is_near =
            is_within ? TERM_TRUE
                      : term_or(pool,
                                term_binary(pool, OP_ULT, term_binary(pool, OP_SUB, byte, first),
                                            term_constant(pool, 64, bytes)),
                                term_or(pool, share_page(pool, byte, first),
                                        share_page(pool, byte, offset_by(pool, first, bytes - 1))));
        pages->is_known[end] = term_or(pool, pages->is_known[end], term_and(pool, exists, is_near));
    }
}

static void add_dereferenceable(Pages *pages, Term pointer, uint64_t bytes)
{
    TermPool *pool = pages->pair->pool;
    add_range(pages, term_not(pool, term_has_value(pool, pointer, 0)), pointer, bytes);
}

static void add_readable_ranges(Pages *pages, const Match *match)
{
    const Pair *pair = pages->pair;
    for (unsigned i = 0; i < pair->argument_count; i++)
        add_dereferenceable(pages, pair->arguments[i],
                            pair->source.promises.parameters[i].dereferenceable_bytes);
    for (unsigned i = 0; i < pair->source_object_count; i++) {
        const Object *object = pair->program->objects->pdata[i];
        if (object->symbol_width)
            add_range(pages, TERM_TRUE, object_term(pair, object), object->bytes);
    }
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *step = side_step(&pair->source, i);
        if (step->kind == EVENT_READ && match->steps[i].value != TERM_FALSE &&
            match->steps[i].kind != MATCH_ABSENT)
            add_dereferenceable(pages, match->steps[i].value,
                                ir_dereferenceable_bytes(pair->source.module, step->instr));
    }
}

/* Once the function has released, another thread may free whatever it used before. So an access
 * that the lowering adds may rely only on the source's steps from this one on. */
static unsigned first_usable_step(const Pair *pair, const Match *match, unsigned index)
{
    unsigned first = 0;
    bool has_fenced = false;
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *source = side_step(&pair->source, i);
        if (match_performs(match, index, i))
            return 0;
        Ordering ordering = source->instr->ordering;
        bool releases = ordering >= ORDER_RELEASE && source->instr->scope != SCOPE_SINGLETHREAD;
        has_fenced |=
            source->kind == EVENT_FENCE && releases && match->steps[i].kind != MATCH_ABSENT;
        if (source->kind == EVENT_WRITE && match->steps[i].kind == MATCH_PERFORMED &&
            match->steps[i].partner < index && ordering_is_atomic(ordering) &&
            (releases || has_fenced))
            first = i + 1;
    }
    return first;
}

/* A callee may map or free any memory. A compare-exchange needs writable memory even where it
 * fails. An atomic load may become a read-modify-write that changes nothing, as it must on some
 * targets. */
static Term lacks_page(const Pair *pair, const Match *match, unsigned index, bool must_be_writable)
{
    const Step *step = side_step(&pair->lowered, index);
    bool is_update = step->instr->kind == INSTR_RMW || step->instr->is_exclusive;
    Pages pages = {pair, step, {TERM_FALSE, TERM_FALSE}};
    for (unsigned i = first_usable_step(pair, match, index); i < side_step_count(&pair->source);
         i++) {
        const Step *source = side_step(&pair->source, i);
        const Step *partner = exact_partner(pair, match, i);
        if (!is_source_access(pair, match, i) || calls_separate(pair, match, i, index) ||
            (must_be_writable && source->instr->kind == INSTR_LOAD &&
             !(is_update && ordering_is_atomic(source->instr->ordering))))
            continue;
        if (partner && range_is_within(pair->pool, step->address, step_bytes(pair, step),
                                       partner->address, step_bytes(pair, partner)))
            return TERM_FALSE;
        add_range(&pages, TERM_TRUE, match->steps[i].address, step_bytes(pair, source));
    }
    if (!must_be_writable)
        add_readable_ranges(&pages, match);
    return term_not(pair->pool, term_and(pair->pool, pages.is_known[0], pages.is_known[1]));
}

Term access_may_trap(const Pair *pair, const Match *match, unsigned index, TrapKind kind)
{
    const Step *step = side_step(&pair->lowered, index);
    const Object *object = pair->lowered.accesses[index].object;
    if (kind == TRAP_MISALIGNED)
        return is_misaligned(pair, match, step);
    if (is_in_frame(pair, step->address) && !pair->lowered.module)
        return TERM_FALSE;
    if (kind == TRAP_MISSING_PAGE)
        return lacks_page(pair, match, index, false);
    if (step->instr->kind == INSTR_LOAD)
        return TERM_FALSE;
    return object && object->is_read_only ? TERM_TRUE : lacks_page(pair, match, index, true);
}
