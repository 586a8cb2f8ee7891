#include "program/thread.h"

Thread *thread_new(Arena *arena, unsigned index)
{
    Thread *thread = g_new0(Thread, 1);
    thread->index = index;
    thread->placement = placement_sharing(index, SCOPE_AGENT);
    thread->instructions = g_ptr_array_sized_new(32);
    thread->registers = g_ptr_array_sized_new(16);
    thread->registers_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    thread->arena = arena;
    return thread;
}

void thread_free(Thread *thread)
{
    g_ptr_array_unref(thread->instructions);
    g_ptr_array_unref(thread->registers);
    g_hash_table_unref(thread->registers_by_name);
    g_free(thread);
}

const Expr *thread_temporary(Thread *thread, unsigned width)
{
    const Expr *temporary = expr_register(thread->arena, width, thread->registers->len);
    g_ptr_array_add(thread->registers, (void *)temporary);
    return temporary;
}

const Expr *thread_find_register(const Thread *thread, const char *name)
{
    return g_hash_table_lookup(thread->registers_by_name, name);
}

const Expr *thread_register(Thread *thread, const char *name, unsigned width)
{
    const Expr *found = thread_find_register(thread, name);
    if (!found) {
        found = thread_temporary(thread, width);
        g_hash_table_insert(thread->registers_by_name, (void *)arena_strdup(thread->arena, name),
                            (void *)found);
    }
    return found;
}

const Expr *thread_constant(const Thread *thread, unsigned width, Bits value)
{
    return expr_constant(thread->arena, width, value);
}

Label thread_new_label(Thread *thread)
{
    return thread->label_count++;
}

Instr *emit_instr(Thread *thread, InstrKind kind, Position position)
{
    Instr *instr = ARENA_NEW(thread->arena, Instr, 1);
    instr->kind = kind;
    instr->position = position;
    g_ptr_array_add(thread->instructions, instr);
    return instr;
}

Instr *emit_assign(Thread *thread, Position position, const Expr *result, const Expr *value)
{
    g_assert(result->op == OP_VARIABLE && result->width == value->width);
    Instr *instr = emit_instr(thread, INSTR_ASSIGN, position);
    instr->result = result;
    instr->value = value;
    return instr;
}

Instr *emit_load(Thread *thread, Position position, const Expr *result, const Expr *address)
{
    g_assert(result->op == OP_VARIABLE && result->width % 8 == 0);
    Instr *instr = emit_instr(thread, INSTR_LOAD, position);
    instr->result = result;
    instr->address = address;
    return instr;
}

Instr *emit_store(Thread *thread, Position position, const Expr *address, const Expr *value)
{
    g_assert(value->width % 8 == 0);
    Instr *instr = emit_instr(thread, INSTR_STORE, position);
    instr->address = address;
    instr->value = value;
    return instr;
}

Instr *emit_rmw(Thread *thread, Position position, const Expr *result, const Expr *address,
                const Expr *value)
{
    g_assert(result->width == value->width);
    Instr *instr = emit_load(thread, position, result, address);
    instr->kind = INSTR_RMW;
    instr->value = value;
    return instr;
}

Instr *emit_fence(Thread *thread, Position position, const char *tags)
{
    Instr *instr = emit_instr(thread, INSTR_FENCE, position);
    instr->tags = tags_of(tags);
    return instr;
}

Instr *emit_branch(Thread *thread, Position position, const Expr *condition, Label label)
{
    g_assert(!condition || condition->width == 1);
    Instr *instr = emit_instr(thread, INSTR_BRANCH, position);
    instr->condition = condition;
    instr->label = label;
    return instr;
}

void emit_label(Thread *thread, Label label)
{
    emit_instr(thread, INSTR_LABEL, (Position){0})->label = label;
}

const Expr *emit_snapshot(Thread *thread, Position position, const Expr *value)
{
    return emit_assign(thread, position, thread_temporary(thread, value->width), value)->result;
}

const Expr *emit_havoc(Thread *thread, Position position, unsigned width)
{
    const Expr *result = thread_temporary(thread, width);
    emit_instr(thread, INSTR_HAVOC, position)->result = result;
    return result;
}

static bool same_operands(const Instr *left, const Instr *right)
{
    return expr_equal(left->result, right->result) && expr_equal(left->wrote, right->wrote) &&
           expr_equal(left->address, right->address) && expr_equal(left->value, right->value) &&
           expr_equal(left->condition, right->condition) &&
           expr_equal(left->control, right->control) && left->label == right->label;
}

static bool same_annotations(const Instr *left, const Instr *right)
{
    return tags_equal(&left->tags, &right->tags) &&
           tags_equal(&left->read_tags, &right->read_tags) &&
           tags_equal(&left->write_tags, &right->write_tags) &&
           tags_equal(&left->success_tags, &right->success_tags) &&
           tags_equal(&left->failure_tags, &right->failure_tags) && left->scope == right->scope &&
           left->ordering == right->ordering && left->failure_ordering == right->failure_ordering &&
           left->is_exclusive == right->is_exclusive &&
           left->accepts_any_reservation == right->accepts_any_reservation &&
           left->wrote_carries_dependency == right->wrote_carries_dependency &&
           left->is_predicate == right->is_predicate;
}

static bool same_barrier(const Barrier *left, const Barrier *right)
{
    return left->group == right->group && expr_equal(left->resource, right->resource) &&
           left->quorum == right->quorum && left->arrives_only == right->arrives_only;
}

bool thread_same_code(const Thread *left, const Thread *right)
{
    if (left->instructions->len != right->instructions->len)
        return false;
    for (unsigned i = 0; i < left->instructions->len; i++) {
        const Instr *one = left->instructions->pdata[i];
        const Instr *other = right->instructions->pdata[i];
        if (one->kind != other->kind || !same_operands(one, other) ||
            !same_annotations(one, other) || !same_barrier(&one->barrier, &other->barrier))
            return false;
    }
    return true;
}
