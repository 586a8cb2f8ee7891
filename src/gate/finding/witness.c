#include "gate/finding/witness.h"

#include "gate/finding/describe.h"
#include "gate/values/addresses.h"
#include "lang/callees.h"

#include <inttypes.h>

static const char *format_value(Judgement *judgement, Bits value, unsigned width, uint64_t state)
{
    value &= width_mask(width);
    if (state & (STATE_POISON | STATE_UNDEF))
        return state & STATE_POISON ? "poison" : "undef";
    return arena_printf(judgement->arena, value < 10 ? "%s" : "0x%s", bits_digits(value, 16).text);
}

static const char *format_term(Judgement *judgement, Sample *sample, Term term, Term state)
{
    return format_value(judgement, sample_value(sample, term), term_width(sample->pool, term),
                        sample_value(sample, state));
}

static void add_once(Judgement *judgement, NamedValues *values, const char *name, const char *value)
{
    for (unsigned i = 0; i < values->count; i++) {
        if (g_str_equal(values->items[i].name, name))
            return;
    }
    named_values_add(judgement, values, name, value);
}

static void add_input(Judgement *judgement, const char *name, const char *value)
{
    add_once(judgement, &judgement->inputs, name, value);
}

/* NULL if neither side has read any of the bytes. */
static const char *format_bytes(Judgement *judgement, const Comparison *comparison,
                                const FinalMemory *after, uint64_t address, unsigned bytes)
{
    g_autoptr(GString) digits = g_string_new("0x");
    bool is_known = false;
    for (unsigned byte = 0; byte < bytes; byte++) {
        unsigned value = comparison_byte(
            comparison, after, address + (comparison->is_big_endian ? byte : bytes - 1 - byte));
        if (value > BYTE_UNREAD)
            return value == BYTE_POISON ? "poison" : "undef";
        g_string_append_printf(digits, value == BYTE_UNREAD ? ".." : "%02x", value);
        is_known |= value != BYTE_UNREAD;
    }
    return is_known ? arena_strdup(judgement->arena, digits->str) : NULL;
}

static void list_memory(Judgement *judgement, const Comparison *comparison, NamedValues *values,
                        const FinalMemory *after)
{
    const Pair *pair = comparison->pair;
    const Side *sides[] = {&pair->source, &pair->lowered};
    Sample *samples[] = {comparison->source, comparison->lowered};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        for (unsigned i = 0; i < side_step_count(sides[side]); i++) {
            const Step *step = side_step(sides[side], i);
            if (!is_access_in(samples[side], step))
                continue;
            uint64_t address = sample_value(samples[side], step->address);
            const char *text =
                format_bytes(judgement, comparison, after, address, step_bytes(pair, step));
            g_autofree char *name =
                g_strdup_printf("i%u at 0x%" PRIx64, 8 * step_bytes(pair, step), address);
            if (text || after)
                add_once(judgement, values, name, text ? text : "unchanged");
        }
    }
}

static void list_reads(Judgement *judgement, const Comparison *comparison)
{
    const Side *lowered = &comparison->pair->lowered;
    for (unsigned i = 0, count = 0; i < side_step_count(lowered); i++) {
        const Step *step = side_step(lowered, i);
        if (step->kind == EVENT_READ && is_access_in(comparison->lowered, step))
            add_input(judgement,
                      arena_printf(judgement->arena, "read %u (line %u)", ++count,
                                   position_line(step->instr->position)),
                      format_term(judgement, comparison->lowered, step->value, TERM_FALSE));
    }
}

static const char *name_of_bits(Judgement *judgement, const Instr *instr)
{
    if (instr->kind == INSTR_HAVOC)
        return "bits that the convention leaves undefined";
    return arena_printf(judgement->arena,
                        instr->kind == INSTR_CLOBBER
                            ? "stack that a signal or a call overwrites (line %u)"
                            : "stack that nothing has written (line %u)",
                        position_line(instr->position));
}

/* Returns whether a store-conditional fails. */
static bool list_havocs(Judgement *judgement, const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    bool has_failure = false;
    for (unsigned i = 0; i < pair->lowered.trace->havocs->len; i++) {
        const Havoc *havoc = side_havoc(&pair->lowered, i);
        Bits value = sample_value(comparison->lowered, havoc->variable);
        if (!sample_value(comparison->lowered, havoc->guard))
            continue;
        if (havoc_kind(pair, havoc) == HAVOC_STORE_SUCCEEDS && !value) {
            add_input(judgement,
                      arena_printf(judgement->arena, "store-conditional (line %u)",
                                   position_line(havoc->instr->position)),
                      "fails");
            has_failure = true;
        } else if (havoc_kind(pair, havoc) == HAVOC_BITS &&
                   (value || havoc->instr->kind != INSTR_HAVOC)) {
            add_input(judgement, name_of_bits(judgement, havoc->instr),
                      format_term(judgement, comparison->lowered, havoc->variable, TERM_FALSE));
        }
    }
    return has_failure;
}

static void list_answers(Judgement *judgement, const Comparison *comparison)
{
    const Side *lowered = &comparison->pair->lowered;
    TermPool *pool = comparison->pair->pool;
    for (unsigned i = 0, count = 0; i < side_step_count(lowered); i++) {
        const Step *step = side_step(lowered, i);
        if (step->instr->kind != INSTR_CALL || !sample_value(comparison->lowered, step->guard))
            continue;
        const CallType *type = step->instr->call_type;
        const Expr *result = answered_result(judgement->arena, count, &type->signature.result, 0);
        const Expr *throws = answered_throw(judgement->arena, count++);
        const char *name = arena_printf(judgement->arena, "call %u (line %u)", count,
                                        position_line(step->instr->position));
        if (type->may_unwind &&
            sample_value(comparison->lowered, trace_final_value(lowered->trace, pool, throws)))
            add_input(judgement, name, "throws");
        else if (result)
            add_input(judgement, name,
                      format_term(judgement, comparison->lowered,
                                  trace_final_value(lowered->trace, pool, result), TERM_FALSE));
    }
}

bool witness_list_inputs(Judgement *judgement, const Comparison *comparison, bool is_undisturbed)
{
    const Pair *pair = comparison->pair;
    for (unsigned i = 0; i < pair->argument_count; i++)
        add_input(judgement, arena_printf(judgement->arena, "argument %u", i + 1),
                  format_term(judgement, comparison->lowered, pair->arguments[i],
                              pair->poison_arguments ? pair->poison_arguments[i] : TERM_FALSE));
    for (unsigned i = 0; i < pair->source_object_count; i++) {
        const Object *object = pair->program->objects->pdata[i];
        if (object->symbol_width && !object->is_private &&
            !g_hash_table_contains(pair->callees->functions, object->name))
            add_input(
                judgement, arena_printf(judgement->arena, "address of %s", object->name),
                format_term(judgement, comparison->lowered, object_term(pair, object), TERM_FALSE));
    }
    list_answers(judgement, comparison);
    if (pair->options.loads_poison)
        add_input(judgement, "each plain load", "poison");
    if (is_undisturbed)
        list_memory(judgement, comparison, &judgement->inputs, NULL);
    else
        list_reads(judgement, comparison);
    return list_havocs(judgement, comparison);
}

void witness_list_foreign_write(Judgement *judgement, const GArray *bytes)
{
    for (unsigned i = 0; i < bytes->len; i++) {
        MemoryByte byte = g_array_index(bytes, MemoryByte, i);
        add_input(judgement,
                  arena_printf(judgement->arena, "another thread's write of i8 at 0x%" PRIx64,
                               byte.address),
                  format_value(judgement, byte.value, 8, 0));
    }
}

void witness_contrast(Judgement *judgement, const char *name, const char *source,
                      const char *target)
{
    add_once(judgement, &judgement->source_results, name, source);
    add_once(judgement, &judgement->target_results, name, target);
}

void witness_list_results(Judgement *judgement, const Comparison *comparison)
{
    const Pair *pair = comparison->pair;
    const PassedType *type = &pair->subject->function->signature.result;
    for (unsigned i = 0; i < type->part_count; i++) {
        Term lowered = pair->lowered.results[i];
        unsigned width = type->is_signext || type->is_zeroext ? term_width(pair->pool, lowered)
                                                              : type->parts[i].width;
        Term source = term_resize(pair->pool, pair->source.results[i], width, type->is_signext);
        witness_contrast(
            judgement,
            type->part_count > 1 ? arena_printf(judgement->arena, "result %u", i + 1) : "result",
            format_term(judgement, comparison->source, source, pair->source.result_states[i]),
            format_term(judgement, comparison->lowered,
                        term_resize(pair->pool, lowered, width, false),
                        pair->lowered.result_states[i]));
    }
    list_memory(judgement, comparison, &judgement->source_results, &comparison->after_source);
    list_memory(judgement, comparison, &judgement->target_results, &comparison->after_lowered);
}

static bool touches_volatile(const Comparison *comparison, const Step *step)
{
    const Pair *pair = comparison->pair;
    uint64_t address = sample_value(comparison->lowered, step->address);
    for (unsigned i = 0; i < side_step_count(&pair->source); i++) {
        const Step *source = side_step(&pair->source, i);
        uint64_t distance = sample_value(comparison->source, source->address) - address;
        if (is_access_in(comparison->source, source) && step_is_volatile(source) &&
            (distance < step_bytes(pair, step) || -distance < step_bytes(pair, source)))
            return true;
    }
    return false;
}

static const char *format_volatile(Judgement *judgement, const Comparison *comparison,
                                   bool is_source)
{
    const Pair *pair = comparison->pair;
    const Side *side = is_source ? &pair->source : &pair->lowered;
    Sample *sample = is_source ? comparison->source : comparison->lowered;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < side_step_count(side); i++) {
        const Step *step = side_step(side, i);
        if (!is_access_in(sample, step) ||
            !(is_source ? step_is_volatile(step) : touches_volatile(comparison, step)))
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                               describe_step(judgement, pair, sample, step));
        g_string_append_printf(text, " (%s%s)",
                               format_term(judgement, sample, step->value, step->state),
                               side->module && !step_is_volatile(step) ? ", not volatile" : "");
    }
    return text->len ? arena_strdup(judgement->arena, text->str) : "none";
}

void witness_list_volatile(Judgement *judgement, const Comparison *comparison)
{
    witness_contrast(judgement, "volatile accesses", format_volatile(judgement, comparison, true),
                     format_volatile(judgement, comparison, false));
}
