#include "lang/callees.h"

#include "lang/llvm/library.h"
#include "lang/locals.h"

#include <string.h>

/* What a callee answers is a symbol that is no object's, one for each call of a run and each of
 * these. A constant function has a row of its own after those of the calls. */
enum { ANSWER_TYPE, ANSWER_THROWS, ANSWER_RESULT, ANSWER_COUNT = ANSWER_RESULT + MAX_VALUE_PARTS };
enum { TYPE_WIDTH = 8 };
#define FIRST_ANSWER (UINT64_C(1) << 31)

typedef struct {
    Instr *instr;
    const CallType *type;
    /* Set for an instruction of call_claim_type. */
    const Expr *chosen;
} Pending;

Callees *callees_new(const IrModule *module, GHashTable *unfollowed)
{
    Callees *callees = g_new(Callees, 1);
    *callees = (Callees){g_ptr_array_new(),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_ref(unfollowed),
                         .pending = g_array_new(FALSE, FALSE, sizeof(Pending)),
                         module};
    return callees;
}

void callees_free(Callees *callees)
{
    if (!callees)
        return;
    g_ptr_array_unref(callees->types);
    g_hash_table_unref(callees->functions);
    g_hash_table_unref(callees->followed);
    g_hash_table_unref(callees->unfollowed);
    g_array_unref(callees->pending);
    g_free(callees);
}

static bool are_passed_alike(const PassedType *left, const PassedType *right)
{
    bool are_alike = left->shape == right->shape && left->part_count == right->part_count &&
                     left->is_signext == right->is_signext &&
                     left->is_zeroext == right->is_zeroext && left->is_inreg == right->is_inreg &&
                     left->is_sret == right->is_sret;
    for (unsigned i = 0; are_alike && i < left->part_count; i++)
        are_alike = left->parts[i].kind == right->parts[i].kind &&
                    left->parts[i].width == right->parts[i].width;
    return are_alike;
}

bool signatures_pass_alike(const Signature *left, const Signature *right)
{
    bool are_alike = left->convention == right->convention && left->is_fastcc == right->is_fastcc &&
                     left->parameter_count == right->parameter_count &&
                     left->is_variadic == right->is_variadic &&
                     left->variadic_count == right->variadic_count &&
                     are_passed_alike(&left->result, &right->result);
    for (unsigned i = 0; are_alike && i < left->parameter_count; i++)
        are_alike = are_passed_alike(&left->parameters[i], &right->parameters[i]);
    return are_alike;
}

static bool are_same_type(const CallType *left, const CallType *right)
{
    return g_strcmp0(left->signature.name, right->signature.name) == 0 &&
           left->is_noreturn == right->is_noreturn && left->is_constant == right->is_constant &&
           signatures_pass_alike(&left->signature, &right->signature);
}

CallType *callees_add_type(Call *call, const CallType *wanted)
{
    GPtrArray *types = call->callees->types;
    unsigned index = 0;
    while (index < types->len && !are_same_type(types->pdata[index], wanted))
        index++;
    if (index == types->len) {
        CallType *added = ARENA_NEW(call->program->arena, CallType, 1);
        *added = *wanted;
        g_ptr_array_add(types, added);
    }
    CallType *type = types->pdata[index];
    type->is_known_to_compiler |= wanted->is_known_to_compiler;
    type->may_unwind |= wanted->may_unwind;
    return type;
}

static GPtrArray *types_named(const Callees *callees, const char *name)
{
    GPtrArray *named = g_ptr_array_new();
    for (unsigned i = 0; i < callees->types->len; i++) {
        CallType *type = callees->types->pdata[i];
        if (g_strcmp0(type->signature.name, name) == 0)
            g_ptr_array_add(named, type);
    }
    return named;
}

bool callees_have_type(const Callees *callees, const char *name)
{
    g_autoptr(GPtrArray) named = types_named(callees, name);
    return named->len > 0;
}

/* The count is kept in unary, so that it simplifies where paths join. */
const Expr *call_has_made(const Call *call, unsigned count)
{
    g_autofree char *name = g_strdup_printf("has made %u calls", count);
    return thread_register(call->thread, name, 1);
}

static const Expr *answer_in_row(Arena *arena, unsigned row, unsigned question, unsigned width)
{
    return expr_symbol(arena, width, FIRST_ANSWER + (uint64_t)row * ANSWER_COUNT + question);
}

static const Expr *next_answer(const Call *call, unsigned question, unsigned width)
{
    const Expr *answer = answer_in_row(call->thread->arena, 0, question, width);
    for (unsigned made = 1; made < MAX_CALLS_IN_RUN; made++)
        answer = expr_select(call_has_made(call, made),
                             answer_in_row(call->thread->arena, made, question, width), answer);
    return answer;
}

/* Calls of different types may take the same place in a run. */
static unsigned answer_width(unsigned width)
{
    return width > 64 ? MAX_WIDTH : 64;
}

const Expr *answered_result(Arena *arena, unsigned call, const PassedType *type, unsigned part)
{
    unsigned width = type->parts[part].width;
    return part < type->part_count
               ? expr_resize(answer_in_row(arena, call, ANSWER_RESULT + part, answer_width(width)),
                             width)
               : NULL;
}

const Expr *answered_throw(Arena *arena, unsigned call)
{
    return answer_in_row(arena, call, ANSWER_THROWS, 1);
}

/* Every number chooses one of the types of that name. NULL if there is no other. */
static const Expr *chooses_type(const Call *call, const Expr *number, const CallType *type)
{
    g_autoptr(GPtrArray) named = types_named(call->callees, type->signature.name);
    unsigned rank = 0;
    g_ptr_array_find(named, type, &rank);
    if (named->len == 1)
        return NULL;
    number = expr_with_constant(OP_AND, number, width_mask(g_bit_storage(named->len - 1)));
    return rank + 1 < named->len ? expr_with_constant(OP_EQ, number, rank)
                                 : expr_not(expr_with_constant(OP_ULT, number, rank));
}

/* A compiler adds calls only of its runtime and of the C library. */
static bool may_be_compilers_own(const char *name)
{
    return name[0] == '_' || strchr(name, '.') || g_str_equal(name, "mcount") ||
           library_is_standard(name);
}

static void refuse_call(Call *call, Position position, const char *name)
{
    Callees *callees = call->callees;
    bool has_rival = false;
    for (unsigned i = 0; i < callees->types->len; i++) {
        const CallType *type = callees->types->pdata[i];
        has_rival |= type->signature.name && !type->is_known_to_compiler;
    }
    if (name && g_hash_table_contains(callees->followed, name))
        g_hash_table_add(callees->unfollowed, (char *)g_intern_string(name));
    if (!name)
        call_unsupported_if(call, position, NULL,
                            "the gate cannot tell where this goes, and the source makes no call "
                            "through a pointer; try -fno-jump-tables");
    else if (has_rival && !may_be_compilers_own(name))
        call_fault(call, position, NULL, "the source makes no call of '%s'", name);
    else
        call_unsupported_if(call, position, NULL,
                            "the call of '%s' is not modelled, and the source does not make it; "
                            "try -fno-builtin, or give the compiler the instructions that it lacks "
                            "with -mcpu or -march",
                            name);
}

void call_each_type(Call *call, Position position, const char *name, CallLifter lift, void *context)
{
    Thread *thread = call->thread;
    g_autoptr(GPtrArray) named = types_named(call->callees, name);
    Label done = thread_new_label(thread);
    if (named->len == 0)
        refuse_call(call, position, name);
    for (unsigned i = 0; i < named->len; i++) {
        Label next = thread_new_label(thread);
        if (i + 1 < named->len)
            emit_branch(thread, position,
                        expr_not(chooses_type(call, next_answer(call, ANSWER_TYPE, TYPE_WIDTH),
                                              named->pdata[i])),
                        next);
        lift(named->pdata[i], context);
        emit_branch(thread, position, NULL, done);
        emit_label(thread, next);
    }
    emit_label(thread, done);
}

void call_claim_type(Call *call, Position position, const CallType *type)
{
    Pending pending = {emit_instr(call->thread, INSTR_FAULT, position), type,
                       next_answer(call, ANSWER_TYPE, TYPE_WIDTH)};
    pending.instr->message = "the call has another type";
    g_array_append_val(call->callees->pending, pending);
}

void call_catch(Call *call, Position position, const CallType *type, const Expr *throws,
                const Label *unwind)
{
    if (!call->is_source && !type->may_unwind)
        return;
    Pending pending = {emit_instr(call->thread, unwind ? INSTR_BRANCH : INSTR_FAULT, position),
                       type};
    pending.instr->condition = throws;
    pending.instr->label = unwind ? *unwind : 0;
    pending.instr->message = "an exception skips the source's cleanup";
    if (call->is_source)
        g_array_append_val(call->callees->pending, pending);
}

void callees_finish_source(Call *call)
{
    const Expr *never = thread_constant(call->thread, 1, 0);
    for (unsigned i = 0; i < call->callees->pending->len; i++) {
        const Pending *pending = &g_array_index(call->callees->pending, Pending, i);
        if (pending->chosen) {
            const Expr *is_chosen = chooses_type(call, pending->chosen, pending->type);
            pending->instr->condition = is_chosen ? expr_not(is_chosen) : never;
        } else if (!pending->type->may_unwind) {
            pending->instr->condition = never;
        }
    }
}

uint64_t answer_of_first_call(uint64_t identity)
{
    return FIRST_ANSWER + (identity - FIRST_ANSWER) % ANSWER_COUNT;
}

bool symbol_is_answer(uint64_t identity)
{
    return identity >= FIRST_ANSWER;
}

const Expr *call_function_address(Call *call, const char *name, unsigned width, GError **error)
{
    Object *object = call_add_symbol(call, name, 1, error);
    if (!object)
        return NULL;
    if (g_hash_table_add(call->callees->functions, (char *)object->name))
        object->symbol_width = width;
    return object_address(object, call->thread, width);
}

const Expr *call_is_unwinding(Call *call)
{
    return thread_register(call->thread, "is unwinding", 1);
}

static void answer_results(Call *call, UnknownCall *unknown)
{
    const PassedType *result = &unknown->type->signature.result;
    unsigned index = 0;
    g_ptr_array_find(call->callees->types, unknown->type, &index);
    for (unsigned i = 0; i < result->part_count; i++) {
        unsigned width = result->parts[i].width;
        const Expr *answer =
            unknown->type->is_constant
                ? answered_result(call->thread->arena, MAX_CALLS_IN_RUN + index, result, i)
                : next_answer(call, ANSWER_RESULT + i, answer_width(width));
        unknown->results[i] =
            emit_snapshot(call->thread, unknown->position, expr_resize(answer, width));
    }
}

void call_unknown(Call *call, UnknownCall *unknown)
{
    Thread *thread = call->thread;
    Position position = unknown->position;
    answer_results(call, unknown);
    unknown->throws = thread_constant(thread, 1, 0);
    if (unknown->type->is_constant)
        return;
    if (!call->is_source)
        call_unsupported_if(call, position, call_has_made(call, MAX_CALLS_IN_RUN),
                            "one run makes more than %d calls that are not followed; lower "
                            "--unroll, or gate smaller functions",
                            MAX_CALLS_IN_RUN);
    if (!call->is_source && call->callees->has_handler)
        call_note(call, "the source catches exceptions, and what its handlers do is not judged");
    const Expr *held =
        call->locals->places->len ? call_count_held_places(call, position, unknown->held) : NULL;
    for (unsigned i = 0; i < signature_part_count(&unknown->type->signature); i++) {
        Instr *argument = emit_instr(thread, INSTR_ARGUMENT, position);
        argument->value = unknown->arguments[i];
        argument->value_state = unknown->states ? unknown->states[i] : NULL;
        argument->call_type = unknown->type;
    }
    Instr *instr = emit_instr(thread, INSTR_CALL, position);
    instr->value = unknown->target;
    instr->address = held;
    instr->call_type = unknown->type;
    unknown->throws = emit_snapshot(thread, position, next_answer(call, ANSWER_THROWS, 1));
    for (unsigned made = MAX_CALLS_IN_RUN; made > 0; made--)
        emit_assign(thread, position, call_has_made(call, made),
                    made > 1 ? call_has_made(call, made - 1) : thread_constant(thread, 1, 1));
    emit_branch(thread, position, call_is_unwinding(call), call_stop_label(call));
}

Label call_stop_label(Call *call)
{
    if (!call->has_stopped) {
        call->has_stopped = thread_temporary(call->thread, 1);
        call->stop = thread_new_label(call->thread);
    }
    return call->stop;
}

void call_place_stop(Call *call)
{
    Thread *thread = call->thread;
    if (!call->has_stopped)
        return;
    Label end = thread_new_label(thread);
    emit_branch(thread, (Position){0}, NULL, end);
    emit_label(thread, call->stop);
    emit_assign(thread, (Position){0}, call->has_stopped, thread_constant(thread, 1, 1));
    emit_label(thread, end);
}
