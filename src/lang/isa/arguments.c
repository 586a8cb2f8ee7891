#include "lang/isa/arguments.h"

enum { VECTOR_BITS = 128 };

static unsigned float_result_count(const Passing *passing)
{
    return passing->float_result_count ? passing->float_result_count : 2;
}

static unsigned round_up(unsigned number, unsigned step)
{
    return (number + step - 1) / step * step;
}

unsigned machine_passed_width(const Machine *machine, unsigned width)
{
    return round_up(width, machine_word_bits(machine));
}

/* Passes over the padding before a value, and returns whether all of it goes on the stack. */
static bool begin_value(ArgumentPlaces *places, unsigned width, bool is_on_stack)
{
    const Abi *abi = places->machine->abi;
    unsigned words = width / abi->word_bits;
    /* LLVM begins even a result at an even register, on 32-bit Arm. */
    if (abi->pairs == PAIRS_EVEN && !is_on_stack && (!places->is_result || abi->word_bits == 32))
        places->registers_used += places->registers_used % words;
    if (places->is_result)
        return false;
    is_on_stack |=
        places->registers_used + (abi->pairs == PAIRS_UNSPLIT ? words : 1) > abi->argument_count;
    if (is_on_stack &&
        (words > 2 ? abi->passing->has_aligned_quadwords : abi->pairs != PAIRS_PACKED))
        places->stack_bytes = round_up(places->stack_bytes, width / 8);
    return is_on_stack;
}

/* NULL once they are used up. */
static const Expr *next_register(ArgumentPlaces *places)
{
    const Abi *abi = places->machine->abi;
    const unsigned *numbers = places->is_result ? abi->passing->results : abi->arguments;
    unsigned count = places->is_result ? abi->passing->result_count : abi->argument_count;
    return places->registers_used < count
               ? abi->passing->general_register(places->machine, numbers[places->registers_used++])
               : NULL;
}

static const Expr *above_stack_pointer(Machine *machine, unsigned offset)
{
    return expr_with_constant(
        OP_ADD, machine_register(machine, machine->stack_pointer, machine->abi->word_bits), offset);
}

static const Expr *next_slot(ArgumentPlaces *places, unsigned pushed_bytes)
{
    const Abi *abi = places->machine->abi;
    unsigned offset =
        pushed_bytes + abi->shadow_bytes + abi->stack_arguments_offset + places->stack_bytes;
    places->stack_bytes += abi->word_bits / 8;
    return above_stack_pointer(places->machine, offset);
}

static void lend_slots(const ArgumentPlaces *places)
{
    Machine *machine = places->machine;
    machine->argument_bytes =
        MAX(machine->argument_bytes,
            machine->abi->shadow_bytes + places->stack_bytes +
                (places->stack_bytes ? machine->abi->stack_arguments_offset : 0));
}

static void pass(ArgumentPlaces *places, const Expr *value, bool is_on_stack)
{
    Machine *machine = places->machine;
    const Abi *abi = machine->abi;
    is_on_stack = begin_value(places, value->width, is_on_stack);
    for (unsigned low_bit = 0; low_bit < value->width; low_bit += abi->word_bits) {
        const Expr *word = expr_extract(
            value, machine->call->is_big_endian ? value->width - abi->word_bits - low_bit : low_bit,
            abi->word_bits);
        const Expr *reg = is_on_stack ? NULL : next_register(places);
        if (reg)
            machine_assign(machine, reg, word);
        else
            emit_store(machine->thread, (Position){0}, next_slot(places, abi->pushed_bytes), word);
    }
    lend_slots(places);
}

void places_pass(ArgumentPlaces *places, const Expr *value)
{
    pass(places, value, false);
}

static const Expr *load(Machine *machine, const Expr *address, unsigned width)
{
    const Expr *value = thread_temporary(machine->thread, round_up(width, 8));
    emit_load(machine->thread, machine_position(machine), value, address);
    return value;
}

static const Expr *take(ArgumentPlaces *places, unsigned width, bool is_on_stack)
{
    Machine *machine = places->machine;
    unsigned word_bits = machine->abi->word_bits;
    const Expr *value = NULL;
    is_on_stack = begin_value(places, width, is_on_stack);
    for (unsigned words = width / word_bits; words > 0; words--) {
        const Expr *word = is_on_stack ? NULL : next_register(places);
        word = word ? word : load(machine, next_slot(places, machine->tail_call_bytes), word_bits);
        value = !value                         ? word
                : machine->call->is_big_endian ? expr_concat(value, word)
                                               : expr_concat(word, value);
    }
    return value;
}

const Expr *places_take(ArgumentPlaces *places, unsigned width)
{
    return take(places, width, false);
}

ArgumentPlaces places_of_arguments(Machine *machine)
{
    return (ArgumentPlaces){machine, .is_half_an_integer = machine->has_integer_halves};
}

ArgumentPlaces places_of_results(Machine *machine)
{
    return (ArgumentPlaces){machine, .is_result = true,
                            .is_half_an_integer = machine->has_integer_halves};
}

static bool is_float(const Abi *abi, ScalarType type)
{
    return (type.kind == SCALAR_FLOAT || type.kind == SCALAR_BFLOAT) &&
           type.width <= abi->float_bits;
}

static bool wants_float_register(const ArgumentPlaces *places, ScalarType type)
{
    return is_float(places->machine->abi, type) && !places->are_floats_integers &&
           !(type.width == 16 && places->is_half_an_integer);
}

/* False once they are used up. */
static bool next_float(ArgumentPlaces *places, unsigned width, unsigned *index)
{
    const Passing *passing = places->machine->abi->passing;
    unsigned *used = passing->is_positional && !places->is_result ? &places->registers_used
                                                                  : &places->floats_used;
    if (passing->allocate_float)
        return passing->allocate_float(used, width, index);
    if (passing->floats_skip_general_registers && !places->is_result &&
        *used < passing->float_argument_count) {
        const Abi *abi = places->machine->abi;
        if (places->registers_used < abi->argument_count)
            places->registers_used++;
        else
            places->stack_bytes += abi->word_bits / 8;
    }
    *index = *used;
    if (*used >= (places->is_result ? float_result_count(passing) : passing->float_argument_count))
        return false;
    ++*used;
    return true;
}

static bool is_by_reference(const ArgumentPlaces *places, ScalarType type)
{
    const Abi *abi = places->machine->abi;
    return abi->passing->has_wide_scalars_by_reference && type.width > 2 * abi->word_bits;
}

/* Some of the caller's frame, aligned to no more than it has to be. */
static const Expr *lend_memory(Machine *machine, unsigned bytes, unsigned alignment)
{
    unsigned pushed = machine->abi->pushed_bytes;
    unsigned first = MAX(machine->referenced_end, REFERENCED_OFFSET + pushed) - pushed;
    first = pushed + (round_up(first, alignment) | alignment);
    machine->referenced_end = first + bytes;
    return machine_snapshot(machine, above_stack_pointer(machine, first));
}

void places_pass_scalar(ArgumentPlaces *places, ScalarType type, const Expr *value)
{
    Machine *machine = places->machine;
    const Passing *passing = machine->abi->passing;
    bool wants_float = wants_float_register(places, type);
    unsigned index;
    if (passing->has_byte_bools && value->width == 1)
        value = expr_resize(value, 8);
    if (wants_float && next_float(places, type.width, &index)) {
        passing->write_float(machine, index, value);
        return;
    }
    value = call_dirty(machine->call, value, machine_passed_width(machine, value->width));
    if (is_by_reference(places, type)) {
        const Expr *copy = lend_memory(machine, value->width / 8, machine->abi->stack_alignment);
        emit_store(machine->thread, (Position){0}, copy, value);
        value = copy;
    }
    pass(places, value, wants_float && !passing->has_floats_in_general_registers);
}

const Expr *places_take_scalar(ArgumentPlaces *places, ScalarType type)
{
    Machine *machine = places->machine;
    const Passing *passing = machine->abi->passing;
    bool wants_float = wants_float_register(places, type);
    unsigned index;
    if (wants_float && next_float(places, type.width, &index))
        return passing->read_float(machine, index, type.width);
    if (is_by_reference(places, type))
        return load(machine, places_take(places, machine->abi->word_bits), type.width);
    return take(places, machine_passed_width(machine, type.width),
                wants_float && !passing->has_floats_in_general_registers);
}

void places_end_call(const ArgumentPlaces *arguments)
{
    Machine *machine = arguments->machine;
    unsigned bytes = machine->abi->shadow_bytes + arguments->stack_bytes;
    if (bytes) {
        const Expr *end = above_stack_pointer(machine, machine->tail_call_bytes + bytes);
        const Expr *offset = machine_stack_offset(machine, end);
        unsigned lent =
            machine->is_tail_call ? machine->abi->pushed_bytes + machine->argument_bytes : 0;
        call_fault(machine->call, machine_position(machine),
                   expr_binary(OP_SLT, expr_constant_like(offset, lent), offset),
                   "the stack that this callee may overwrite reaches beyond the function's frame");
        /* Below the arguments of a tail call lies the return address. */
        if (!machine->is_tail_call)
            emit_instr(machine->thread, INSTR_CLOBBER, machine_position(machine))->address = end;
    }
    machine->abi->passing->clobber(machine);
}

bool passing_returns_in_memory(const Abi *abi, const PassedType *result)
{
    unsigned words = 0;
    for (unsigned i = 0; result->shape != SHAPE_VECTOR && i < result->part_count; i++)
        if (!is_float(abi, result->parts[i]))
            words += round_up(result->parts[i].width, abi->word_bits) / abi->word_bits;
    return words > abi->passing->result_count;
}

bool passing_has_result_pointer(const Abi *abi, const Signature *signature)
{
    bool has = passing_returns_in_memory(abi, &signature->result);
    for (unsigned i = 0; i < signature->parameter_count; i++)
        has |= signature->parameters[i].is_sret;
    return has;
}

static bool is_whole_vector(const Passing *passing, const PassedType *type)
{
    unsigned width = type->parts[0].width;
    /* On AArch64, LLVM widens the lanes of a smaller one. */
    if (passing->has_rules_for_aggregates && width * type->part_count < 64)
        return false;
    return type->part_count > 1 && width >= 8 && !(width & (width - 1)) &&
           width * type->part_count <= VECTOR_BITS;
}

/* Whether the aggregate's parts, passed one by one, go where the ABI's own rules put them. */
static bool follows_rules(const Abi *abi, const PassedType *type)
{
    ScalarType first = type->parts[0];
    if (type->is_byval)
        return !abi->passing->splits_aggregates ||
               (8 * type->alignment <= abi->word_bits && 8 * type->size % abi->word_bits == 0);
    for (unsigned i = 0; i < type->part_count; i++)
        if (type->parts[i].width != first.width ||
            is_float(abi, type->parts[i]) != is_float(abi, first))
            return false;
    return is_float(abi, first) || first.width == abi->word_bits ||
           (first.width == 64 && abi->passing->splits_aggregates);
}

/* NULL if there is a place for it. */
static const char *objection_to(const Abi *abi, const PassedType *type, bool is_result)
{
    const Passing *passing = abi->passing;
    bool has_vectors = is_result ? passing->has_vector_results : passing->has_vector_arguments;
    if (type->holds_vector ||
        (type->shape == SHAPE_VECTOR && !(has_vectors && is_whole_vector(passing, type))))
        return "such a vector";
    if (type->is_inreg && !abi->argument_count)
        return "an 'inreg' value";
    if (passing->has_rules_for_aggregates && !is_result && type->shape == SHAPE_AGGREGATE &&
        !follows_rules(abi, type))
        return "such an aggregate";
    unsigned floats = 0;
    for (unsigned i = 0; i < type->part_count; i++) {
        floats += is_float(abi, type->parts[i]);
        if (type->parts[i].kind == SCALAR_BFLOAT && !passing->has_bfloats)
            return "a bfloat";
        if (!is_result && type->parts[i].width > 2 * abi->word_bits &&
            (abi->argument_count || type->parts[i].width != VECTOR_BITS) &&
            !passing->has_wide_scalars_by_reference)
            return "so wide an argument";
    }
    return is_result && type->shape != SHAPE_VECTOR && floats > float_result_count(passing)
               ? "a result of so many floats"
               : NULL;
}

bool passing_check_signature(const Abi *abi, const Signature *signature, GError **error)
{
    const char *objection = objection_to(abi, &signature->result, true);
    unsigned words = passing_returns_in_memory(abi, &signature->result);
    unsigned vectors = 0;
    unsigned floats = 0;
    bool has_aggregate = false;
    for (unsigned i = 0; !objection && i < signature->parameter_count; i++) {
        const PassedType *type = &signature->parameters[i];
        objection = objection_to(abi, type, false);
        for (unsigned part = 0; part < type->part_count; part++) {
            unsigned own = round_up(type->parts[part].width, abi->word_bits) / abi->word_bits;
            bool is_apart = is_float(abi, type->parts[part]) &&
                            abi->passing->has_rules_for_aggregates &&
                            !abi->passing->floats_skip_general_registers;
            floats += is_apart;
            words += is_apart ? 0 : own + (abi->pairs == PAIRS_EVEN ? words % own : 0);
        }
        bool is_aggregate =
            type->shape == SHAPE_AGGREGATE && abi->passing->has_rules_for_aggregates;
        bool is_of_floats = is_aggregate && is_float(abi, type->parts[0]);
        has_aggregate |=
            is_of_floats || (is_aggregate && !abi->passing->splits_aggregates && !type->is_byval);
        /* Singles share doublewords on PowerPC, and on Arm they may not fill a gap. */
        if (is_of_floats && type->parts[0].width < 64 && abi->passing->splits_aggregates &&
            (abi->word_bits == 64 ? i + 1 < signature->parameter_count
                                  : signature_widest_float(signature) == 64))
            objection = "this aggregate of floats among these arguments";
        vectors += type->shape == SHAPE_VECTOR;
    }
    if (vectors && signature->parameter_count > abi->passing->float_argument_count)
        objection = "a vector among so many arguments";
    if ((has_aggregate || !abi->has_stack_arguments) &&
        (words > abi->argument_count || floats > abi->passing->float_argument_count))
        objection =
            has_aggregate ? "an aggregate among so many arguments" : "an argument on the stack";
    /* LLVM then takes more registers, as it likes. */
    if (signature->is_fastcc && words > abi->argument_count)
        objection = "fastcc with arguments on the stack";
    return !objection || fail_in(error, ERROR_UNSUPPORTED, NULL,
                                 "%s is not supported under the ABI '%s'", objection, abi->name);
}

static void pass_vector(ArgumentPlaces *places, const PassedType *type, const Expr *const *parts)
{
    const Expr *whole = parts[0];
    for (unsigned i = 1; i < type->part_count; i++)
        whole = expr_concat(parts[i], whole);
    unsigned index;
    next_float(places, whole->width, &index);
    places->machine->abi->passing->write_float(places->machine, index, whole);
}

static void pass_byval(ArgumentPlaces *places, const PassedType *type, const Expr *const *parts)
{
    Machine *machine = places->machine;
    const Abi *abi = machine->abi;
    const Expr *copy;
    if (abi->passing->splits_aggregates) {
        for (unsigned i = 0; i < type->part_count; i++)
            for (unsigned bit = 0; bit < parts[i]->width; bit += abi->word_bits)
                places_pass(places, expr_extract(parts[i], bit, abi->word_bits));
        return;
    }
    if (abi->passing->has_byval_by_reference) {
        copy = lend_memory(machine, type->size, type->alignment);
        places_pass(places, copy);
    } else {
        unsigned first = places->stack_bytes = round_up(places->stack_bytes, type->alignment);
        copy = next_slot(places, abi->pushed_bytes);
        places->stack_bytes = first + round_up(type->size, abi->word_bits / 8);
        lend_slots(places);
    }
    for (unsigned i = 0; i < type->part_count; i++)
        emit_store(machine->thread, (Position){0},
                   expr_with_constant(OP_ADD, copy, type->offsets[i]), parts[i]);
}

static void pass_parts(ArgumentPlaces *places, const PassedType *type, const Expr *const *parts)
{
    const Abi *abi = places->machine->abi;
    unsigned bits = abi->passing->argument_extension_bits;
    bits = bits ? bits : abi->word_bits;
    for (unsigned i = 0; i < type->part_count; i++) {
        const Expr *value = parts[i];
        if (type->is_signext || type->is_zeroext)
            value = (type->is_signext ? expr_resize_signed : expr_resize)(value,
                                                                          MAX(value->width, bits));
        places_pass_scalar(places, type->parts[i], value);
    }
}

/* NULL if the pointer to a result takes the place of an argument. */
static const Expr *result_pointer_register(Machine *machine)
{
    const Passing *passing = machine->abi->passing;
    return passing->result_pointer_register
               ? passing->general_register(machine, passing->result_pointer_register)
               : NULL;
}

static void pass_result_pointer(ArgumentPlaces *places, const Expr *pointer)
{
    const Expr *own = result_pointer_register(places->machine);
    if (own)
        machine_assign(places->machine, own, pointer);
    else
        places_pass(places, pointer);
}

/* Returns the pointer to where the result goes, or NULL. */
static const Expr *pass_arguments(ArgumentPlaces *places)
{
    Machine *machine = places->machine;
    const Signature *signature = machine->call->signature;
    const Expr *result_pointer = NULL;
    lend_slots(places);
    if (passing_returns_in_memory(machine->abi, &signature->result)) {
        result_pointer = lend_memory(machine, signature->result.size, signature->result.alignment);
        pass_result_pointer(places, result_pointer);
    }
    const Expr *const *parts = machine->call->arguments;
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        const PassedType *type = &signature->parameters[i];
        if (type->is_sret)
            pass_result_pointer(places, parts[0]);
        else if (type->is_byval)
            pass_byval(places, type, parts);
        else if (type->shape == SHAPE_VECTOR)
            pass_vector(places, type, parts);
        else
            pass_parts(places, type, parts);
        result_pointer = type->is_sret ? parts[0] : result_pointer;
        parts += type->part_count;
    }
    return result_pointer;
}

static const Expr *take_result(ArgumentPlaces *places, const Expr *result_pointer, unsigned part)
{
    Machine *machine = places->machine;
    const Abi *abi = machine->abi;
    const PassedType *type = &machine->call->signature->result;
    unsigned width = type->parts[part].width;
    if (result_pointer)
        return load(machine, expr_with_constant(OP_ADD, result_pointer, type->offsets[part]),
                    width);
    if (type->shape == SHAPE_VECTOR)
        return expr_extract(abi->passing->read_float(machine, 0, width * type->part_count),
                            part * width, width);
    const Expr *value = places_take_scalar(places, type->parts[part]);
    unsigned bits = abi->passing->result_extension_bits;
    if (abi->passing->has_byte_bools && width == 1 && !type->is_signext && !type->is_zeroext)
        call_fault(machine->call, machine->last_return, expr_is_nonzero(expr_extract(value, 1, 7)),
                   "a bool is returned in a byte that is neither 0 nor 1");
    return bits ? expr_resize(value, MAX(width, bits)) : value;
}

bool machine_lift_function(Machine *machine, bool is_half_an_integer, GError **error)
{
    machine->has_integer_halves = is_half_an_integer;
    ArgumentPlaces arguments = places_of_arguments(machine);
    ArgumentPlaces results = places_of_results(machine);
    const Expr *result_pointer = pass_arguments(&arguments);
    if (!machine_decode_function(machine, error))
        return false;
    if (result_pointer && machine->abi->passing->returns_result_pointer)
        call_fault(machine->call, machine->last_return,
                   expr_differ(places_take(&results, result_pointer->width), result_pointer),
                   "the function does not return the address of its result");
    for (unsigned i = 0; i < machine->call->signature->result.part_count; i++)
        machine->call->results[i] = take_result(&results, result_pointer, i);
    return true;
}

void machine_call_runtime(Machine *machine, const RuntimeCall *callee)
{
    ArgumentPlaces places = places_of_arguments(machine);
    ArgumentPlaces results = places_of_results(machine);
    /* The "__gnu_" conversions are older than _Float16. */
    places.is_half_an_integer = results.is_half_an_integer =
        machine->runtime_has_integer_halves || g_str_has_prefix(callee->name, "__gnu_");
    places.are_floats_integers = results.are_floats_integers =
        machine->abi->passing->has_soft_float_helpers &&
        (g_str_has_prefix(callee->name, "__gnu_") || g_str_has_prefix(callee->name, "__aeabi_"));
    ScalarType parameter = {SCALAR_FLOAT, callee->parameter_width};
    const Expr *arguments[MAX_RUNTIME_PARAMETERS];
    for (unsigned i = 0; i < callee->parameter_count; i++)
        arguments[i] = expr_resize(places_take_scalar(&places, parameter), parameter.width);
    const Expr *result = machine_snapshot(machine, runtime_call_apply(callee, arguments));
    machine_leave_to_callee(machine);
    places_end_call(&places);
    places_pass_scalar(&results, (ScalarType){SCALAR_FLOAT, result->width}, result);
}

static bool can_call(const Abi *abi, const Signature *callee)
{
    const Passing *passing = abi->passing;
    bool can = callee->convention == CONVENTION_C && passing_check_signature(abi, callee, NULL) &&
               callee->result.shape != SHAPE_VECTOR &&
               !passing_returns_in_memory(abi, &callee->result);
    for (unsigned i = 0; i < callee->parameter_count; i++) {
        const PassedType *type = &callee->parameters[i];
        bool is_word =
            type->parts[0].kind != SCALAR_FLOAT && type->parts[0].width <= abi->word_bits;
        can &= type->shape != SHAPE_VECTOR && !type->is_byval &&
               (is_word || passing->has_plain_variadics ||
                i + callee->variadic_count < callee->parameter_count);
    }
    return can;
}

static unsigned extended_width(const Abi *abi, const PassedType *type, unsigned part, unsigned bits)
{
    unsigned width = type->parts[part].width;
    return type->is_signext || type->is_zeroext ? MAX(width, bits ? bits : abi->word_bits) : width;
}

const Expr **places_take_arguments(ArgumentPlaces *places, const Signature *callee)
{
    Machine *machine = places->machine;
    const Abi *abi = machine->abi;
    if (!can_call(abi, callee)) {
        asm_unsupported(machine->statement,
                        "the gate does not know where the ABI '%s' puts this call's arguments",
                        abi->name);
        return NULL;
    }
    const Expr **values =
        ARENA_NEW(machine->thread->arena, const Expr *, signature_part_count(callee) + 1);
    for (unsigned i = 0, next = 0; i < callee->parameter_count; i++) {
        const PassedType *type = &callee->parameters[i];
        bool is_on_stack = abi->passing->has_variadics_on_stack &&
                           i + callee->variadic_count >= callee->parameter_count;
        for (unsigned part = 0; part < type->part_count; part++) {
            const Expr *value =
                type->is_sret && result_pointer_register(machine) ? result_pointer_register(machine)
                : is_on_stack
                    ? take(places, machine_passed_width(machine, type->parts[part].width), true)
                    : places_take_scalar(places, type->parts[part]);
            values[next++] = expr_resize(
                value, extended_width(abi, type, part, abi->passing->argument_extension_bits));
        }
    }
    if (places->stack_bytes && abi->stack_arguments_offset) {
        asm_unsupported(machine->statement,
                        "a call with arguments on the stack is not supported under the ABI '%s'",
                        abi->name);
        return NULL;
    }
    if (abi->passing->begin_call)
        abi->passing->begin_call(places, callee);
    return values;
}

/* In 32-bit code for x86, a function takes the pointer to its result off the stack. */
void places_give_results(const ArgumentPlaces *arguments, const Signature *callee,
                         const Expr *const *results)
{
    Machine *machine = arguments->machine;
    const Abi *abi = machine->abi;
    const PassedType *type = &callee->result;
    ArgumentPlaces places = places_of_results(machine);
    bool returns_pointer =
        abi->passing->returns_result_pointer && passing_has_result_pointer(abi, callee);
    ArgumentPlaces first = places_of_arguments(machine);
    const Expr *pointer =
        returns_pointer ? machine_snapshot(machine, places_take(&first, abi->word_bits)) : NULL;
    machine_leave_to_callee(machine);
    places_end_call(arguments);
    if (pointer)
        places_pass(&places, pointer);
    if (pointer && abi->argument_count == 0 && !machine->is_tail_call)
        machine_assign(machine, machine_register(machine, machine->stack_pointer, abi->word_bits),
                       above_stack_pointer(machine, abi->word_bits / 8));
    for (unsigned i = 0; i < type->part_count; i++)
        places_pass_scalar(
            &places, type->parts[i],
            (type->is_signext ? expr_resize_signed : expr_resize)(
                results[i], extended_width(abi, type, i, abi->passing->result_extension_bits)));
}

void machine_keep_only_results(Machine *machine, const Signature *callee)
{
    const Abi *abi = machine->abi;
    const PassedType *type = &callee->result;
    if (!can_call(abi, callee))
        return;
    bool returns_pointer =
        abi->passing->returns_result_pointer && passing_has_result_pointer(abi, callee);
    ArgumentPlaces before = places_of_results(machine);
    ArgumentPlaces after = before;
    const Expr *pointer =
        returns_pointer ? machine_snapshot(machine, places_take(&before, abi->word_bits)) : NULL;
    const Expr *results[MAX_VALUE_PARTS];
    for (unsigned i = 0; i < type->part_count; i++)
        results[i] = machine_snapshot(machine, places_take_scalar(&before, type->parts[i]));
    abi->passing->clobber(machine);
    if (pointer)
        places_pass(&after, pointer);
    for (unsigned i = 0; i < type->part_count; i++)
        places_pass_scalar(&after, type->parts[i], results[i]);
}
