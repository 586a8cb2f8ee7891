#include "syntax/question.h"

#include "base/limits.h"
#include "program/arithmetic.h"
#include "syntax/value.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    Scanner *scanner;
    Program *program;
    const NameResolver *names;
    /* False in a filter. */
    bool shows;
} Reader;

/* A proposition with its depth. After a failure it may be empty. */
typedef struct {
    const Proposition *root;
    unsigned depth;
} Tree;

static const char *accept_name(Scanner *scanner)
{
    const char *quoted = scanner_accept_string(scanner);
    return quoted ? quoted : scanner_accept_name(scanner);
}

bool thread_prefix_accept(Scanner *scanner, uint64_t *thread)
{
    Scanner ahead = *scanner;
    if (scanner_at_end(&ahead))
        return false;
    const char *text = scanner->source->text;
    size_t begin = scanner_position(&ahead).offset;
    begin += text[begin] == 'P';
    size_t digits = 0;
    while (g_ascii_isdigit(text[begin + digits]))
        digits++;
    if (digits == 0 || begin + digits >= ahead.end)
        return false;
    ahead.at = begin + digits;
    if (!scanner_accept(&ahead, ":"))
        return false;
    *thread =
        digits == 1 ? (uint64_t)(text[begin] - '0') : g_ascii_strtoull(text + begin, NULL, 10);
    *scanner = ahead;
    return true;
}

static const char *expect_register_name(Scanner *scanner)
{
    uint64_t number = 0;
    scanner_accept(scanner, "%");
    if (g_ascii_isdigit(scanner_peek(scanner)) && scanner_accept_integer(scanner, &number))
        return arena_printf(scanner->arena, "%" PRIu64, number);
    const char *name = accept_name(scanner);
    return name ? name : scanner_expect_name(scanner, "a register");
}

static void read_register(Reader *reader, uint64_t thread, Observable *observable)
{
    Scanner *scanner = reader->scanner;
    const char *name = expect_register_name(scanner);
    if (thread >= reader->program->threads->len)
        scanner_fail_at(scanner, ERROR_INPUT, observable->position, "there is no thread P%" PRIu64,
                        thread);
    if (scanner_failed(scanner))
        return;
    observable->thread = (unsigned)thread;
    observable->key = arena_printf(reader->program->arena, "%u:%s", observable->thread, name);
    if (!reader->names->find_register(reader->names->context,
                                      program_thread(reader->program, observable->thread), name,
                                      observable))
        scanner_fail_at(scanner, ERROR_INPUT, observable->position, "P%u has no register '%s'",
                        observable->thread, name);
}

static unsigned element_count(const Object *object)
{
    return object->element_bytes ? object->bytes / object->element_bytes : 0;
}

static Observable element_of(Reader *reader, Observable array, uint64_t index)
{
    if (index >= element_count(array.object))
        scanner_fail_at(reader->scanner, ERROR_INPUT, array.position,
                        "'%s' has no element %" PRId64, array.key, (int64_t)index);
    Observable element = array;
    element.offset = (unsigned)index * array.object->element_bytes;
    element.key = arena_printf(reader->program->arena, "%s[%" PRIu64 "]", array.key, index);
    observable_select_part(&element);
    return element;
}

static Observable part_of(Reader *reader, Observable whole, uint64_t offset)
{
    if (offset >= whole.object->bytes - whole.offset)
        scanner_fail_at(reader->scanner, ERROR_INPUT, whole.position, "'%s' has only %u bytes",
                        whole.key, whole.object->bytes - whole.offset);
    Observable part = whole;
    part.offset += (unsigned)offset;
    part.least_bytes = 0;
    observable_select_part(&part);
    part.key = arena_printf(reader->program->arena, "%s+%" PRIu64, whole.key, offset);
    return part;
}

static bool is_whole_array(const Observable *place)
{
    return place->object && !place->is_part && element_count(place->object) > 1;
}

/* A struct whose members have no names and one size is listed as an array. */
static bool is_whole_struct(const Observable *place)
{
    const Object *object = place->object;
    bool is_struct = false;
    for (unsigned i = 0; object && !place->is_part && i < object->member_count; i++)
        is_struct |= object->members[i].path || object->members[i].bytes != object->element_bytes;
    return is_struct;
}

static Observable member_of(Reader *reader, Observable whole, unsigned index)
{
    const Member *member = &whole.object->members[index];
    Observable part = part_of(reader, whole, member->offset);
    if (member->path)
        part.key = arena_printf(reader->program->arena, "%s%s", whole.key, member->path);
    return part;
}

/* Takes the longest path of a member that comes next. */
static bool accept_member(Reader *reader, Observable *whole)
{
    const Object *object = whole->object;
    unsigned found = object->member_count;
    Scanner furthest = *reader->scanner;
    for (unsigned i = 0; !whole->is_part && i < object->member_count; i++) {
        Scanner ahead = *reader->scanner;
        if (object->members[i].path && scanner_accept(&ahead, object->members[i].path) &&
            ahead.at > furthest.at) {
            furthest = ahead;
            found = i;
        }
    }
    if (found == object->member_count)
        return false;
    *reader->scanner = furthest;
    *whole = member_of(reader, *whole, found);
    return true;
}

static void read_location(Reader *reader, Observable *observable)
{
    Scanner *scanner = reader->scanner;
    scanner_accept(scanner, "@");
    const char *name = accept_name(scanner);
    if (!name) {
        scanner_fail_expected(scanner, "a location or a register such as 0:r1");
        return;
    }
    observable->key = arena_strdup(reader->program->arena, name);
    if (!reader->names->find_location(reader->names->context, name, observable)) {
        scanner_fail_at(scanner, ERROR_INPUT, observable->position, "there is no location '%s'",
                        name);
        return;
    }
    if (accept_member(reader, observable))
        return;
    if (scanner_accept(scanner, "[")) {
        *observable = element_of(reader, *observable, scanner_expect_integer(scanner, "an index"));
        scanner_expect(scanner, "]");
    }
    if (scanner_accept(scanner, "+"))
        *observable = part_of(reader, *observable, scanner_expect_integer(scanner, "an offset"));
}

static Observable read_place(Reader *reader)
{
    Scanner *scanner = reader->scanner;
    Observable observable = {.position = scanner_position(scanner), .format = FORMAT_SIGNED};
    uint64_t thread = 0;
    if (thread_prefix_accept(scanner, &thread)) {
        read_register(reader, thread, &observable);
    } else {
        bool is_bracketed = scanner_accept(scanner, "[");
        if (!is_bracketed)
            scanner_accept(scanner, "*");
        read_location(reader, &observable);
        if (is_bracketed)
            scanner_expect(scanner, "]");
    }
    return observable;
}

/* Returns the observable's index, which means nothing after a failure. */
static unsigned observe(Reader *reader, Observable observable)
{
    Scanner *scanner = reader->scanner;
    if (reader->program->observables->len >= MAX_EXPRESSION_SIZE)
        scanner_fail_at(scanner, ERROR_LIMIT, observable.position,
                        "more than %d values are observed", MAX_EXPRESSION_SIZE);
    if (scanner_failed(scanner))
        return 0;
    unsigned index = program_observe(reader->program, &observable);
    program_observable(reader->program, index)->is_shown |= reader->shows;
    return index;
}

static Tree make_tree(Reader *reader, Proposition proposition, unsigned depth)
{
    if (depth > MAX_EXPRESSION_SIZE)
        scanner_fail_at(reader->scanner, ERROR_LIMIT, scanner_position(reader->scanner),
                        "the condition chains more than %d operators", MAX_EXPRESSION_SIZE);
    Proposition *root = ARENA_NEW(reader->program->arena, Proposition, 1);
    *root = proposition;
    return (Tree){root, depth};
}

static Tree negate(Reader *reader, Tree operand)
{
    return make_tree(reader, (Proposition){PROPOSITION_NOT, .left = operand.root},
                     operand.depth + 1);
}

static Tree combine(Reader *reader, PropositionKind kind, Tree left, Tree right)
{
    return make_tree(reader, (Proposition){kind, .left = left.root, .right = right.root},
                     MAX(left.depth, right.depth) + 1);
}

static bool accept_named_constant(Scanner *scanner, bool wants_float, Literal *literal)
{
    *literal = (Literal){0};
    if (scanner_accept(scanner, "false") || scanner_accept(scanner, "NULL"))
        return true;
    literal->bits = 1;
    if (scanner_accept(scanner, "true"))
        return true;
    if (!wants_float)
        return false;
    literal->is_float = true;
    if (scanner_accept(scanner, "inf"))
        literal->bits = float_to_bits(INFINITY, 64);
    else if (scanner_accept(scanner, "-inf"))
        literal->bits = float_to_bits(-INFINITY, 64);
    else if (scanner_accept(scanner, "nan"))
        literal->bits = float_to_bits(NAN, 64);
    else
        return false;
    return true;
}

static bool may_be_wide(const Observable *observable)
{
    if (!observable->object)
        return observable->value && observable->value->width > 64;
    const Member *member = object_member_at(observable->object, observable->offset);
    return (member ? member->bytes : observable->object->declared_bytes) > sizeof(uint64_t);
}

/* As in herd, a bare name on the right is an address; "[y]" is what y holds. */
static Bits read_value(Reader *reader, Observable *compared)
{
    Scanner *scanner = reader->scanner;
    Position position = scanner_position(scanner);
    bool wants_float = compared->format == FORMAT_FLOAT;
    Literal literal;
    bool is_wide = may_be_wide(compared);
    if ((is_wide ? literal_accept_wide : literal_accept)(scanner, &literal) ||
        accept_named_constant(scanner, wants_float, &literal)) {
        if (literal.is_float && !wants_float)
            scanner_fail_at(scanner, ERROR_INPUT, position, "'%s' does not hold a float",
                            compared->key);
        if (wants_float)
            return float_to_bits(literal_as_double(&literal), 64);
        return is_wide || compared->format != FORMAT_SIGNED ? literal.bits
                                                            : (Bits)signed_bits(literal.bits, 64);
    }
    scanner_accept(scanner, "&");
    char next = scanner_peek(scanner);
    if (wants_float || !(g_ascii_isalpha(next) || (next && strchr("_@\".$", next)))) {
        scanner_fail_expected(scanner, "a value");
        return 0;
    }
    Observable target = {.position = position};
    read_location(reader, &target);
    compared->may_be_pointer = true;
    return scanner_failed(scanner) ? 0 : target.object->address + target.offset;
}

static Tree read_right_side(Reader *reader, Observable left)
{
    Scanner *scanner = reader->scanner;
    Proposition atom = {.kind = PROPOSITION_HAS_VALUE, .observable = observe(reader, left)};
    if (scanner_failed(scanner))
        return (Tree){0};

    Scanner ahead = *scanner;
    uint64_t thread = 0;
    if (scanner_sees(scanner, "[") || thread_prefix_accept(&ahead, &thread)) {
        atom.kind = PROPOSITION_SAME_VALUE;
        atom.other = observe(reader, read_place(reader));
    } else {
        atom.value = read_value(reader, program_observable(reader->program, atom.observable));
    }
    return make_tree(reader, atom, 1);
}

/* After the '{' of "x={1,2}". */
static Tree read_elements(Reader *reader, Observable array)
{
    Tree tree = read_right_side(reader, element_of(reader, array, 0));
    for (unsigned i = 1; i < element_count(array.object) && scanner_expect(reader->scanner, ",");
         i++)
        tree = combine(reader, PROPOSITION_AND, tree,
                       read_right_side(reader, element_of(reader, array, i)));
    scanner_expect(reader->scanner, "}");
    return tree;
}

static Tree truth(Reader *reader, bool holds)
{
    Tree tree = make_tree(reader, (Proposition){PROPOSITION_TRUE}, 1);
    return holds ? tree : negate(reader, tree);
}

/* Returns whether it is "!=". */
static bool read_equality_sign(Scanner *scanner)
{
    bool is_negated = scanner_accept(scanner, "!=") || scanner_accept(scanner, "<>");
    if (!is_negated && !scanner_accept(scanner, "=="))
        scanner_expect(scanner, "=");
    return is_negated;
}

/* Reads a number, unless it is that of a thread, as in "0:r1". */
static bool accept_number(Scanner *scanner, Literal *literal)
{
    Scanner ahead = *scanner;
    uint64_t thread = 0;
    return !thread_prefix_accept(&ahead, &thread) && literal_accept(scanner, literal);
}

/* After "NUMBER =". `at_number` stands before the number, which is read again once it is known what
 * kind of value it is compared with. */
static Tree compare_with_number(Reader *reader, Scanner at_number, const Literal *number)
{
    Literal other;
    if (accept_number(reader->scanner, &other))
        return truth(reader, number->is_float || other.is_float
                                 ? literal_as_double(number) == literal_as_double(&other)
                                 : number->bits == other.bits);
    Reader again = *reader;
    again.scanner = &at_number;
    return read_right_side(&again, read_place(reader));
}

static Tree read_comparison(Reader *reader)
{
    Scanner *scanner = reader->scanner;
    Scanner start = *scanner;
    Literal number;
    bool starts_with_number = accept_number(scanner, &number);
    Observable left = starts_with_number ? (Observable){0} : read_place(reader);
    bool is_negated = read_equality_sign(scanner);
    Tree tree = starts_with_number ? compare_with_number(reader, start, &number)
                : left.object && scanner_accept(scanner, "{") ? read_elements(reader, left)
                                                              : read_right_side(reader, left);
    return is_negated ? negate(reader, tree) : tree;
}

static Tree read_disjunction(Reader *reader);

static Tree read_unary(Reader *reader)
{
    Scanner *scanner = reader->scanner;
    if (!scanner_enter(scanner))
        return (Tree){0};
    Tree tree;
    if (scanner_accept(scanner, "~") || scanner_accept(scanner, "not") ||
        scanner_accept(scanner, "!")) {
        tree = negate(reader, read_unary(reader));
    } else if (scanner_accept(scanner, "(")) {
        tree = read_disjunction(reader);
        scanner_expect(scanner, ")");
    } else if (scanner_accept(scanner, "true")) {
        tree = truth(reader, true);
    } else if (scanner_accept(scanner, "false")) {
        tree = truth(reader, false);
    } else {
        tree = read_comparison(reader);
    }
    scanner_leave(scanner);
    return tree;
}

/* In herd's grammar, implication binds tighter than conjunction. */
static Tree read_implication(Reader *reader)
{
    Tree tree = read_unary(reader);
    if (scanner_accept(reader->scanner, "=>") && scanner_enter(reader->scanner)) {
        tree = combine(reader, PROPOSITION_OR, negate(reader, tree), read_implication(reader));
        scanner_leave(reader->scanner);
    }
    return tree;
}

static Tree read_conjunction(Reader *reader)
{
    Tree tree = read_implication(reader);
    while (scanner_accept(reader->scanner, "/\\") || scanner_accept(reader->scanner, "&&"))
        tree = combine(reader, PROPOSITION_AND, tree, read_implication(reader));
    return tree;
}

static Tree read_disjunction(Reader *reader)
{
    Tree tree = read_conjunction(reader);
    while (scanner_accept(reader->scanner, "\\/") || scanner_accept(reader->scanner, "||"))
        tree = combine(reader, PROPOSITION_OR, tree, read_conjunction(reader));
    return tree;
}

static void read_locations(Reader *reader)
{
    Scanner *scanner = reader->scanner;
    scanner_expect(scanner, "[");
    while (!scanner_failed(scanner) && !scanner_accept(scanner, "]")) {
        Observable place = read_place(reader);
        bool is_pointer = scanner_accept(scanner, "*");
        bool is_array = is_whole_array(&place);
        bool is_struct = is_whole_struct(&place);
        unsigned count = is_struct  ? place.object->member_count
                         : is_array ? element_count(place.object)
                                    : 1;
        for (unsigned i = 0; i < count; i++) {
            unsigned index = observe(reader, is_struct  ? member_of(reader, place, i)
                                             : is_array ? element_of(reader, place, i)
                                                        : place);
            if (is_pointer && !scanner_failed(scanner))
                program_observable(reader->program, index)->may_be_pointer = true;
        }
        if (!scanner_sees(scanner, "]") && !scanner_accept(scanner, ","))
            scanner_expect(scanner, ";");
    }
}

static bool accept_quantifier(Scanner *scanner, Quantifier *quantifier)
{
    Scanner ahead = *scanner;
    bool is_negated = scanner_accept(&ahead, "~") || scanner_accept(&ahead, "not");
    if (scanner_accept(&ahead, "exists"))
        *quantifier = is_negated ? QUANTIFIER_NOT_EXISTS : QUANTIFIER_EXISTS;
    else if (!is_negated && scanner_accept(&ahead, "forall"))
        *quantifier = QUANTIFIER_FORALL;
    else if (!is_negated && scanner_accept(&ahead, "final") && scanner_sees(&ahead, "("))
        *quantifier = QUANTIFIER_EXISTS;
    else
        return false;
    *scanner = ahead;
    return true;
}

/* herd's oldest tests ask "final (...)", and then note what some models should say: "with tso:
 * ~exists; default: exists;". herd ignores those notes too. */
static void skip_kinds(Scanner *scanner)
{
    Quantifier quantifier;
    while (scanner_accept_name(scanner)) {
        scanner_expect(scanner, ":");
        if (!accept_quantifier(scanner, &quantifier))
            scanner_fail_expected(scanner, "'exists', '~exists' or 'forall'");
        scanner_accept(scanner, ";");
    }
}

bool question_is_next(Scanner *scanner)
{
    Scanner ahead = *scanner;
    Quantifier quantifier;
    return scanner_sees(scanner, "locations") || scanner_sees(scanner, "filter") ||
           accept_quantifier(&ahead, &quantifier);
}

bool question_read_clause(Scanner *scanner, Program *program, const NameResolver *names)
{
    Reader reader = {scanner, program, names, .shows = true};
    Position position = scanner_position(scanner);
    if (scanner_accept(scanner, "locations")) {
        read_locations(&reader);
    } else if (scanner_accept(scanner, "filter")) {
        if (program->filter)
            return scanner_fail_at(scanner, ERROR_INPUT, position, "the test has two filters");
        reader.shows = false;
        program->filter = read_disjunction(&reader).root;
    } else if (accept_quantifier(scanner, &program->quantifier)) {
        if (program->condition)
            return scanner_fail_at(scanner, ERROR_INPUT, position, "the test has two conditions");
        program->condition = read_disjunction(&reader).root;
    } else if (program->condition && scanner_accept(scanner, "with")) {
        skip_kinds(scanner);
    } else {
        scanner_fail_expected(scanner, "'exists', '~exists', 'forall', 'filter' or 'locations'");
    }
    scanner_accept(scanner, ";");
    return !scanner_failed(scanner);
}

/* A machine's registers go by number, so "r2" comes before "r10". */
static int compare_numbered(const char *left, const char *right)
{
    size_t stem = strcspn(left, "0123456789");
    if (strncmp(left, right, stem) == 0 && g_ascii_isdigit(left[stem]) &&
        g_ascii_isdigit(right[stem])) {
        uint64_t first = g_ascii_strtoull(left + stem, NULL, 10);
        uint64_t second = g_ascii_strtoull(right + stem, NULL, 10);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return strcmp(left, right);
}

static int compare_observables(const void *left_slot, const void *right_slot, void *program)
{
    const Observable *left = *(Observable *const *)left_slot;
    const Observable *right = *(Observable *const *)right_slot;
    if (!left->object != !right->object)
        return left->object ? 1 : -1;
    if (left->object && left->object == right->object)
        return (int)left->offset - (int)right->offset;
    if (left->object)
        return strcmp(left->object->name, right->object->name);
    if (left->thread != right->thread)
        return left->thread < right->thread ? -1 : 1;
    const Vocabulary *vocabulary = ((const Program *)program)->vocabulary;
    if (vocabulary == &source_vocabulary || vocabulary_has_tag(vocabulary, "LKR"))
        return strcmp(left->key, right->key);
    return compare_numbered(strchr(left->key, ':'), strchr(right->key, ':'));
}

/* The reader made every node, and shares none. */
static void renumber(const Proposition *proposition, const unsigned *new_index)
{
    if (!proposition)
        return;
    Proposition *node = (Proposition *)proposition;
    if (node->kind == PROPOSITION_HAS_VALUE || node->kind == PROPOSITION_SAME_VALUE)
        node->observable = new_index[node->observable];
    if (node->kind == PROPOSITION_SAME_VALUE)
        node->other = new_index[node->other];
    renumber(node->left, new_index);
    renumber(node->right, new_index);
}

void question_finish(Program *program)
{
    GPtrArray *observables = program->observables;
    if (observables->len == 0)
        return;
    g_autofree void **before = g_memdup2(observables->pdata, observables->len * sizeof(void *));
    g_ptr_array_sort_with_data(observables, compare_observables, program);
    g_autofree unsigned *new_index = g_new0(unsigned, observables->len);
    for (unsigned i = 0; i < observables->len; i++)
        g_ptr_array_find(observables, before[i], &new_index[i]);
    renumber(program->condition, new_index);
    renumber(program->filter, new_index);
}
