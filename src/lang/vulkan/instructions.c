#include "lang/vulkan/instructions.h"

#include "syntax/litmus.h"

typedef enum {
    SUFFIX_ATOMIC = 1 << 0,
    SUFFIX_ACQUIRE = 1 << 1,
    SUFFIX_RELEASE = 1 << 2,
    SUFFIX_SCOPE = 1 << 3,
    SUFFIX_CLASS = 1 << 4,
    SUFFIX_SEMANTIC_CLASS = 1 << 5,
    SUFFIX_MAKE_AVAILABLE = 1 << 6,
    SUFFIX_MAKE_VISIBLE = 1 << 7,
    SUFFIX_AVAILABLE = 1 << 8,
    SUFFIX_VISIBLE = 1 << 9,
    SUFFIX_NON_PRIVATE = 1 << 10,
    SUFFIX_OPERATION = 1 << 11,

    SUFFIXES_ORDER = SUFFIX_ACQUIRE | SUFFIX_RELEASE,
    SUFFIXES_ACCESS =
        SUFFIX_ATOMIC | SUFFIX_SCOPE | SUFFIX_CLASS | SUFFIX_SEMANTIC_CLASS | SUFFIX_NON_PRIVATE,
    SUFFIXES_READ = SUFFIX_ACQUIRE | SUFFIX_MAKE_VISIBLE | SUFFIX_VISIBLE,
    SUFFIXES_WRITE = SUFFIX_RELEASE | SUFFIX_MAKE_AVAILABLE | SUFFIX_AVAILABLE,
    SUFFIXES_BARRIER = SUFFIXES_ORDER | SUFFIX_SCOPE | SUFFIX_SEMANTIC_CLASS |
                       SUFFIX_MAKE_AVAILABLE | SUFFIX_MAKE_VISIBLE,
} SuffixKind;

typedef struct {
    const char *name;
    unsigned kinds;
    /* For every event; for a read or a fence; for a write or a fence. */
    const char *tags;
    const char *read_tags;
    const char *write_tags;
    Scope scope;
    Operator operator;
} Suffix;

static const Suffix suffixes[] = {
    {"atom", SUFFIX_ATOMIC, "ATOM NONPRIV", "VIS", "AV"},
    {"acq", SUFFIX_ACQUIRE, .read_tags = "ACQ"}, {"rel", SUFFIX_RELEASE, .write_tags = "REL"},
    {"acq_rel", SUFFIXES_ORDER, .read_tags = "ACQ", .write_tags = "REL"},
    {"sg", SUFFIX_SCOPE, .scope = SCOPE_WAVEFRONT}, {"wg", SUFFIX_SCOPE, .scope = SCOPE_WORKGROUP},
    {"qf", SUFFIX_SCOPE, .scope = SCOPE_CLUSTER}, {"dv", SUFFIX_SCOPE, .scope = SCOPE_AGENT},
    {"sc0", SUFFIX_CLASS, "SC0"}, {"sc1", SUFFIX_CLASS, "SC1"}, {"sc2", SUFFIX_CLASS, "SC2"},
    {"sc3", SUFFIX_CLASS, "SC3"}, {"semsc0", SUFFIX_SEMANTIC_CLASS, "SEMSC0"},
    {"semsc1", SUFFIX_SEMANTIC_CLASS, "SEMSC1"}, {"semsc2", SUFFIX_SEMANTIC_CLASS, "SEMSC2"},
    {"semsc3", SUFFIX_SEMANTIC_CLASS, "SEMSC3"},
    {"semav", SUFFIX_MAKE_AVAILABLE, .write_tags = "SEMAV"},
    {"semvis", SUFFIX_MAKE_VISIBLE, .read_tags = "SEMVIS"},
    {"av", SUFFIX_AVAILABLE, "NONPRIV", .write_tags = "AV"},
    {"vis", SUFFIX_VISIBLE, "NONPRIV", .read_tags = "VIS"},
    {"nonpriv", SUFFIX_NON_PRIVATE, "NONPRIV"},
    {"add", SUFFIX_OPERATION, .operator= OP_ADD },
     {"sub", SUFFIX_OPERATION, .operator= OP_SUB },
      {"mul", SUFFIX_OPERATION, .operator= OP_MUL },
       {"div", SUFFIX_OPERATION, .operator= OP_SDIV },
        {"and", SUFFIX_OPERATION, .operator= OP_AND },
         {"or", SUFFIX_OPERATION, .operator= OP_OR },
          {
              "xor",
              SUFFIX_OPERATION,
              .operator= OP_XOR },
         };

typedef struct Row Row;

typedef struct {
    Statement *statement;
    Litmus *litmus;
    const Row *row;
    /* What the suffixes add up to. */
    unsigned kinds;
    TagSet tags;
    TagSet read_tags;
    TagSet write_tags;
    Scope scope;
    Operator operator;
} Instruction;

struct Row {
    const char *mnemonic;
    void (*lift)(Instruction *instruction);
    /* Of SuffixKind. */
    unsigned allowed;
    unsigned required;
    Operator operator;
    /* A branch compares its operands the other way round; it is taken if the comparison fails. */
    bool swaps;
    bool negates;
    const char *tags;
};

const Expr *vulkan_register(Thread *thread, const char *name)
{
    unsigned number;
    return asm_numbered_name(name, "r", G_MAXINT, &number)
               ? thread_register(thread, name, VULKAN_REGISTER_WIDTH)
               : NULL;
}

static const Expr *read_register(Statement *statement, const char *what)
{
    Scanner ahead = statement->operands;
    const char *name = scanner_accept_name(&ahead);
    const Expr *found = name ? vulkan_register(statement->thread, name) : NULL;
    if (!found) {
        scanner_fail_expected(&statement->operands, what);
        return thread_temporary(statement->thread, VULKAN_REGISTER_WIDTH);
    }
    statement->operands = ahead;
    return found;
}

static const Expr *read_result(Statement *statement)
{
    const Expr *result = read_register(statement, "a register such as r0");
    scanner_expect(&statement->operands, ",");
    return result;
}

static const Expr *read_value(Statement *statement)
{
    uint64_t number;
    if (scanner_accept_integer(&statement->operands, &number))
        return thread_constant(statement->thread, VULKAN_REGISTER_WIDTH, number);
    return read_register(statement, "a register or a number");
}

static const Expr *read_next_value(Statement *statement)
{
    scanner_expect(&statement->operands, ",");
    return read_value(statement);
}

static const Expr *read_address(const Instruction *instruction)
{
    Statement *statement = instruction->statement;
    Position position = scanner_position(&statement->operands);
    const char *name = scanner_expect_name(&statement->operands, "a location");
    const Location *location = litmus_location(instruction->litmus, name, position);
    if (location && location->has_type)
        asm_unsupported(statement, "in a Vulkan test a location has 64 bits, so give '%s' no type",
                        name);
    return litmus_address(instruction->litmus, statement->thread, name, position);
}

static void qualify(const Instruction *instruction, Instr *instr)
{
    bool is_update = instr->kind == INSTR_RMW;
    instr->scope = instruction->scope;
    tags_add_all(&instr->tags, &instruction->tags);
    if (instr->kind != INSTR_STORE)
        tags_add_all(is_update ? &instr->read_tags : &instr->tags, &instruction->read_tags);
    if (instr->kind != INSTR_LOAD)
        tags_add_all(is_update ? &instr->write_tags : &instr->tags, &instruction->write_tags);
}

static void lift_load(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    const Expr *result = read_result(statement);
    qualify(instruction,
            emit_load(statement->thread, statement->position, result, read_address(instruction)));
}

static void lift_store(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    const Expr *address = read_address(instruction);
    qualify(instruction, emit_store(statement->thread, statement->position, address,
                                    read_next_value(statement)));
}

static void lift_update(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    Thread *thread = statement->thread;
    const Expr *result = read_result(statement);
    const Expr *address = read_address(instruction);
    const Expr *value = read_next_value(statement);
    const Expr *old = thread_temporary(thread, VULKAN_REGISTER_WIDTH);
    if (instruction->kinds & SUFFIX_OPERATION)
        value = expr_binary(instruction->operator, old, value);
    qualify(instruction, emit_rmw(thread, statement->position, old, address, value));
    emit_assign(thread, statement->position, result, old);
}

static void lift_fence(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    qualify(instruction,
            emit_fence(statement->thread, statement->position, instruction->row->tags));
}

static unsigned read_count(Scanner *scanner, const char *what, unsigned least)
{
    Position position = scanner_position(scanner);
    uint64_t number = scanner_expect_integer(scanner, what);
    if (number < least || number > G_MAXUINT16)
        scanner_fail_at(scanner, ERROR_INPUT, position, "%s must be between %u and %u", what, least,
                        G_MAXUINT16);
    return (unsigned)number;
}

/* "cbar INSTANCE[, RESOURCE[, QUORUM]]" */
static void lift_control_barrier(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    Barrier barrier = {read_count(&statement->operands, "the barrier's number", 0)};
    if (scanner_accept(&statement->operands, ","))
        barrier.resource = read_value(statement);
    if (scanner_accept(&statement->operands, ","))
        barrier.quorum = read_count(&statement->operands, "the quorum", 1);
    Instr *instr = emit_instr(statement->thread, INSTR_BARRIER, statement->position);
    instr->tags = tags_of("BARRIER");
    instr->barrier = barrier;
    qualify(instruction, instr);
}

static const Expr *read_operation(const Instruction *instruction)
{
    const Row *row = instruction->row;
    const Expr *left = read_value(instruction->statement);
    const Expr *right = read_next_value(instruction->statement);
    return expr_binary(row->operator, row->swaps ? right : left, row->swaps ? left : right);
}

static void lift_arithmetic(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    const Expr *result = read_result(statement);
    emit_assign(statement->thread, statement->position, result, read_operation(instruction));
}

static void lift_goto(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    emit_branch(statement->thread, statement->position, NULL, asm_expect_label(statement));
}

static void lift_branch(Instruction *instruction)
{
    Statement *statement = instruction->statement;
    const Expr *holds = read_operation(instruction);
    scanner_expect(&statement->operands, ",");
    emit_branch(statement->thread, statement->position,
                instruction->row->negates ? expr_not(holds) : holds, asm_expect_label(statement));
}

static const Row rows[] = {
    {"ld", lift_load, SUFFIXES_ACCESS | SUFFIXES_READ, SUFFIX_CLASS},
    {"st", lift_store, SUFFIXES_ACCESS | SUFFIXES_WRITE, SUFFIX_CLASS},
    {"rmw", lift_update, SUFFIXES_ACCESS | SUFFIXES_READ | SUFFIXES_WRITE | SUFFIX_OPERATION,
     SUFFIX_CLASS | SUFFIX_ATOMIC},
    {"membar", lift_fence, SUFFIXES_BARRIER, SUFFIX_SCOPE | SUFFIX_SEMANTIC_CLASS},
    {"cbar", lift_control_barrier, SUFFIXES_BARRIER, SUFFIX_SCOPE},
    {"avdevice", lift_fence, .tags = "AVDEVICE"}, {"visdevice", lift_fence, .tags = "VISDEVICE"},
    {"add", lift_arithmetic, .operator= OP_ADD },
     {"sub", lift_arithmetic, .operator= OP_SUB },
      {"mul", lift_arithmetic, .operator= OP_MUL },
       {"div", lift_arithmetic, .operator= OP_SDIV },
        {"and", lift_arithmetic, .operator= OP_AND },
         {"or", lift_arithmetic, .operator= OP_OR },
          {"xor", lift_arithmetic, .operator= OP_XOR }, {"goto", lift_goto},
           {"beq", lift_branch, .operator= OP_EQ },
            {"bne", lift_branch, .operator= OP_EQ, .negates = true},
            {
                "blt",
                lift_branch,
                .operator= OP_SLT },
                {"bge", lift_branch, .operator= OP_SLT, .negates = true},
                {"bgt", lift_branch, .operator= OP_SLT, .swaps = true},
                {"ble", lift_branch, .operator= OP_SLT, .swaps = true, .negates = true},
           };

static bool refuse(const Instruction *instruction, const char *complaint, const char *suffix)
{
    Statement *statement = instruction->statement;
    return scanner_fail_at(&statement->operands, ERROR_INPUT, statement->position, "'%s' %s%s",
                           statement->mnemonic, complaint, suffix);
}

static bool add_suffix(Instruction *instruction, const char *name)
{
    const Suffix *suffix = ASM_FIND_ROW(suffixes, name);
    if (!suffix || suffix->kinds & ~instruction->row->allowed)
        return refuse(instruction, "cannot have .", name);
    if (suffix->kinds & instruction->kinds & ~SUFFIX_SEMANTIC_CLASS)
        return refuse(instruction, "has another suffix of the same kind as .", name);
    instruction->kinds |= suffix->kinds;
    tags_add(&instruction->tags, suffix->tags);
    tags_add(&instruction->read_tags, suffix->read_tags);
    tags_add(&instruction->write_tags, suffix->write_tags);
    if (suffix->kinds == SUFFIX_SCOPE)
        instruction->scope = suffix->scope;
    if (suffix->kinds == SUFFIX_OPERATION)
        instruction->operator= suffix->operator;
    return true;
}

/* SPIR-V's rules on which operands go together. */
static bool check_suffixes(const Instruction *instruction)
{
    static const struct {
        /* Any of the first needs one of the second. The row's requirements count as the first. */
        unsigned given;
        unsigned needed;
        const char *wording;
    } rules[] = {
        {0, SUFFIX_CLASS, "a storage class, such as .sc0"},
        {0, SUFFIX_ATOMIC, ".atom"},
        {SUFFIX_ATOMIC | SUFFIX_AVAILABLE | SUFFIX_VISIBLE, SUFFIX_SCOPE,
         "a scope: .sg, .wg, .qf or .dv"},
        {SUFFIXES_ORDER, SUFFIX_SEMANTIC_CLASS,
         "the storage classes that it orders, such as .semsc0"},
        {SUFFIX_SEMANTIC_CLASS, SUFFIXES_ORDER, ".acq, .rel or .acq_rel"},
        {SUFFIX_MAKE_AVAILABLE, SUFFIX_RELEASE, ".rel or .acq_rel"},
        {SUFFIX_MAKE_VISIBLE, SUFFIX_ACQUIRE, ".acq or .acq_rel"},
    };
    unsigned kinds = instruction->kinds;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        bool applies = kinds & rules[i].given || instruction->row->required & rules[i].needed;
        if (applies && !(kinds & rules[i].needed))
            return refuse(instruction, "needs ", rules[i].wording);
    }
    if (kinds & SUFFIX_CLASS && kinds & SUFFIXES_ORDER && !(kinds & SUFFIX_ATOMIC))
        return refuse(instruction, "needs ", ".atom");
    return true;
}

void vulkan_decode(Statement *statement, void *litmus)
{
    g_auto(GStrv) words = g_strsplit(statement->mnemonic, ".", -1);
    Instruction instruction = {statement, litmus, ASM_FIND_ROW(rows, words[0])};
    if (!instruction.row) {
        asm_unknown_instruction(statement);
        return;
    }
    for (char **word = words + 1; *word; word++) {
        if (!add_suffix(&instruction, *word))
            return;
    }
    if (check_suffixes(&instruction))
        instruction.row->lift(&instruction);
}
