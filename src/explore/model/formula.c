#include "explore/model/formula.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `class` is being declared. */
#define FOR_EACH_CLASS(class, algebra)                                                             \
    for (unsigned class = 0; class < (algebra)->class_count; class ++)
/* NOLINTEND(bugprone-macro-parentheses) */

static uint64_t class_bit(unsigned class)
{
    return UINT64_C(1) << class;
}

Algebra *algebra_new(const Model *model, const EventClass *classes, unsigned class_count)
{
    Arena *arena = arena_new();
    Algebra *algebra = ARENA_NEW(arena, Algebra, 1);
    *algebra = (Algebra){
        arena,
        classes,
        class_count,
        (uint64_t)width_mask(class_count) & ~class_bit(CLASS_UNSEEN),
        g_ptr_array_new(),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        ARENA_NEW(arena, const Formula *, model->node_count)};
    return algebra;
}

void algebra_free(Algebra *algebra)
{
    g_ptr_array_unref(algebra->formulas);
    g_hash_table_unref(algebra->shared);
    arena_free(algebra->arena);
}

/* For each class, some classes. */
typedef struct {
    uint64_t rows[MAX_CLASSES];
} Pairs;

static Formula *add(Algebra *algebra, FormulaKind kind, const Pairs *may)
{
    Formula *formula =
        arena_alloc(algebra->arena, sizeof(Formula) + algebra->class_count * sizeof(uint64_t));
    *formula = (Formula){algebra->formulas->len, kind};
    FOR_EACH_CLASS(class, algebra)
    {
        formula->may[class] = may->rows[class];
        formula->domain |= may->rows[class] ? class_bit(class) : 0;
        formula->range |= may->rows[class];
    }
    g_ptr_array_add(algebra->formulas, formula);
    return formula;
}

static bool is_within_location(FormulaKind kind, const Formula *left, const Formula *right)
{
    if (!left)
        return kind <= FORMULA_FILTER || (kind >= FORMULA_RF && kind <= FORMULA_LOC);
    if (kind == FORMULA_INTERSECTION)
        return left->is_within_location || right->is_within_location;
    return left->is_within_location &&
           (kind == FORMULA_DIFFERENCE || !right || right->is_within_location);
}

static const Formula *make(Algebra *algebra, FormulaKind kind, const Formula *left,
                           const Formula *right, const Pairs *may)
{
    uint64_t words[3 + MAX_CLASSES] = {0};
    FOR_EACH_CLASS(class, algebra)
    words[0] |= words[3 + class] = may->rows[class];
    if (!words[0]) {
        kind = FORMULA_EMPTY;
        left = right = NULL;
    }
    words[0] = kind;
    words[1] = (uintptr_t)left;
    words[2] = (uintptr_t)right;
    g_autoptr(GBytes) key = g_bytes_new(words, (3 + algebra->class_count) * sizeof(uint64_t));
    Formula *formula = g_hash_table_lookup(algebra->shared, key);
    if (formula)
        return formula;
    formula = add(algebra, kind, may);
    formula->left = left;
    formula->right = right;
    formula->is_within_location = is_within_location(kind, left, right);
    formula->uses_communication = kind >= FORMULA_RF && kind <= FORMULA_FR;
    formula->uses_dependencies = kind == FORMULA_DEPENDENCY;
    formula->is_monotone = kind != FORMULA_DIFFERENCE || !right->uses_communication;
    for (int side = 0; side < 2; side++) {
        const Formula *operand = side ? right : left;
        if (!operand)
            continue;
        formula->uses_communication |= operand->uses_communication;
        formula->uses_dependencies |= operand->uses_dependencies;
        formula->uses_recursion |= operand->uses_recursion;
        formula->is_monotone &= operand->is_monotone;
    }
    g_hash_table_insert(algebra->shared, g_steal_pointer(&key), formula);
    return formula;
}

static Pairs product(const Algebra *algebra, uint64_t from, uint64_t to)
{
    Pairs pairs = {0};
    FOR_EACH_CLASS(class, algebra)
    pairs.rows[class] = from & class_bit(class) ? to : 0;
    return pairs;
}

static const Formula *filter(Algebra *algebra, uint64_t classes)
{
    Pairs pairs = {0};
    FOR_EACH_CLASS(class, algebra)
    pairs.rows[class] = classes & algebra->all & class_bit(class);
    return make(algebra, FORMULA_FILTER, NULL, NULL, &pairs);
}

static const Formula *all_pairs(Algebra *algebra, uint64_t from, uint64_t to)
{
    Pairs pairs = product(algebra, from, to);
    return make(algebra, FORMULA_PAIRS, NULL, NULL, &pairs);
}

const Formula *formula_identity(Algebra *algebra)
{
    return filter(algebra, algebra->all);
}

static uint64_t classes_in_roles(const Algebra *algebra, Role one, Role other)
{
    uint64_t classes = 0;
    FOR_EACH_CLASS(class, algebra)
    {
        if (algebra->classes[class].role == one || algebra->classes[class].role == other)
            classes |= class_bit(class);
    }
    return classes & algebra->all;
}

const Formula *formula_primitive(Algebra *algebra, FormulaKind kind)
{
    uint64_t reads = classes_in_roles(algebra, ROLE_LOAD, ROLE_RMW_READ);
    uint64_t writes = classes_in_roles(algebra, ROLE_STORE, ROLE_RMW_WRITE);
    uint64_t in_threads = algebra->all & ~class_bit(CLASS_INITIAL);
    const uint64_t ends[][2] = {
        [FORMULA_PO] = {in_threads, in_threads},
        [FORMULA_RF] = {writes, reads},
        [FORMULA_CO] = {writes, writes & in_threads},
        [FORMULA_FR] = {reads, writes & in_threads},
        [FORMULA_RMW] = {classes_in_roles(algebra, ROLE_RMW_READ, ROLE_RMW_READ),
                         classes_in_roles(algebra, ROLE_RMW_WRITE, ROLE_RMW_WRITE)},
        [FORMULA_LOC] = {reads | writes, reads | writes},
        [FORMULA_INT] = {in_threads, in_threads},
        [FORMULA_WAVEFRONT] = {in_threads, in_threads},
        [FORMULA_WORKGROUP] = {in_threads, in_threads},
        [FORMULA_CLUSTER] = {in_threads, in_threads},
        [FORMULA_DEPENDENCY] = {reads, in_threads},
    };
    Pairs may = product(algebra, ends[kind][0], ends[kind][1]);
    if (kind >= FORMULA_INT && kind <= FORMULA_CLUSTER)
        may.rows[CLASS_INITIAL] = class_bit(CLASS_INITIAL);
    return make(algebra, kind, NULL, NULL, &may);
}

static Pairs compose(const Algebra *algebra, const uint64_t *first, const uint64_t *second)
{
    Pairs pairs = {0};
    FOR_EACH_CLASS(class, algebra)
    {
        for (uint64_t middle = first[class]; middle; middle &= middle - 1)
            pairs.rows[class] |= second[__builtin_ctzll(middle)];
    }
    return pairs;
}

static Pairs possible_pairs(const Algebra *algebra, FormulaKind kind, const Formula *left,
                            const Formula *right)
{
    if (kind == FORMULA_SEQUENCE)
        return compose(algebra, left->may, right->may);
    Pairs may = {0};
    FOR_EACH_CLASS(class, algebra)
    {
        uint64_t row = left->may[class];
        if (kind == FORMULA_UNION)
            row |= right->may[class];
        else if (kind == FORMULA_INTERSECTION)
            row &= right->may[class];
        else if (kind == FORMULA_DOMAIN)
            row = row ? class_bit(class) : 0;
        for (; kind == FORMULA_INVERSE && row; row &= row - 1)
            may.rows[__builtin_ctzll(row)] |= class_bit(class);
        may.rows[class] |= row;
    }
    for (unsigned middle = 0; kind == FORMULA_CLOSURE && middle < algebra->class_count; middle++) {
        FOR_EACH_CLASS(class, algebra)
        may.rows[class] |= may.rows[class] & class_bit(middle) ? may.rows[middle] : 0;
    }
    return may;
}

bool formula_is_part_of(const Algebra *algebra, const Formula *part, const Formula *whole)
{
    if (part == whole || part->kind == FORMULA_EMPTY)
        return true;
    if (whole->kind == FORMULA_PAIRS ||
        (whole->kind == FORMULA_FILTER && part->kind == FORMULA_FILTER)) {
        uint64_t beyond = 0;
        FOR_EACH_CLASS(class, algebra)
        beyond |= part->may[class] & ~whole->may[class];
        return !beyond;
    }
    if (part->kind == FORMULA_UNION)
        return formula_is_part_of(algebra, part->left, whole) &&
               formula_is_part_of(algebra, part->right, whole);
    return whole->kind == FORMULA_UNION && (formula_is_part_of(algebra, part, whole->left) ||
                                            formula_is_part_of(algebra, part, whole->right));
}

static bool inverts(const Formula *one, const Formula *other)
{
    return one->kind == FORMULA_INVERSE && one->left == other;
}

/* Whether it is symmetric, but for the classes of the events in its pairs. */
static bool has_symmetric_shape(const Algebra *algebra, const Formula *formula)
{
    const Formula *left = formula->left, *right = formula->right;
    switch (formula->kind) {
    case FORMULA_SEQUENCE:
        return (left->kind == FORMULA_FILTER && has_symmetric_shape(algebra, right)) ||
               (right->kind == FORMULA_FILTER && has_symmetric_shape(algebra, left));
    case FORMULA_UNION:
        return inverts(left, right) || inverts(right, left) ||
               (formula_is_symmetric(algebra, left) && formula_is_symmetric(algebra, right));
    case FORMULA_INTERSECTION:
        return has_symmetric_shape(algebra, left) && has_symmetric_shape(algebra, right);
    case FORMULA_DIFFERENCE:
        return has_symmetric_shape(algebra, left) && formula_is_symmetric(algebra, right);
    default:
        return formula->kind <= FORMULA_PAIRS ||
               (formula->kind >= FORMULA_LOC && formula->kind <= FORMULA_CLUSTER);
    }
}

bool formula_is_symmetric(const Algebra *algebra, const Formula *formula)
{
    Pairs inverse = possible_pairs(algebra, FORMULA_INVERSE, formula, NULL);
    return !memcmp(inverse.rows, formula->may, algebra->class_count * sizeof(uint64_t)) &&
           has_symmetric_shape(algebra, formula);
}

static bool depends_only_on_classes(const Formula *formula)
{
    return formula->kind == FORMULA_FILTER || formula->kind == FORMULA_PAIRS;
}

static const Formula *simplify_sequence(Algebra *algebra, const Formula *left, const Formula *right,
                                        const Pairs *may)
{
    if (left->kind == FORMULA_FILTER && !(right->domain & ~left->domain))
        return right;
    if (right->kind == FORMULA_FILTER && !(left->range & ~right->domain))
        return left;
    if (depends_only_on_classes(left) && depends_only_on_classes(right) &&
        (left->kind == FORMULA_FILTER || right->kind == FORMULA_FILTER))
        return make(algebra, MAX(left->kind, right->kind), NULL, NULL, may);
    if (left->kind == FORMULA_FILTER && right->kind == FORMULA_UNION &&
        depends_only_on_classes(right->left) && depends_only_on_classes(right->right))
        return formula_apply(algebra, FORMULA_UNION,
                             formula_apply(algebra, FORMULA_SEQUENCE, left, right->left),
                             formula_apply(algebra, FORMULA_SEQUENCE, left, right->right));
    if (left->kind == FORMULA_INVERSE && left->left->kind == FORMULA_RF &&
        right->kind == FORMULA_CO)
        return formula_primitive(algebra, FORMULA_FR);
    return NULL;
}

static const Formula *simplify_intersection(Algebra *algebra, const Formula *left,
                                            const Formula *right, const Pairs *may)
{
    if (formula_is_part_of(algebra, left, right))
        return left;
    if (formula_is_part_of(algebra, right, left))
        return right;
    if (depends_only_on_classes(left) && depends_only_on_classes(right))
        return make(algebra, MIN(left->kind, right->kind), NULL, NULL, may);
    if (left->kind == FORMULA_PAIRS)
        return formula_apply(algebra, FORMULA_INTERSECTION, right, left);
    if (right->kind != FORMULA_PAIRS)
        return NULL;
    const Formula *kept = make(algebra, FORMULA_PAIRS, NULL, NULL, may);
    FOR_EACH_CLASS(class, algebra)
    {
        if (may->rows[class] && may->rows[class] != (left->may[class] & kept->range))
            return NULL;
    }
    return formula_apply(
        algebra, FORMULA_SEQUENCE,
        formula_apply(algebra, FORMULA_SEQUENCE, filter(algebra, kept->domain), left),
        filter(algebra, kept->range));
}

static const Formula *simplify_difference(Algebra *algebra, const Formula *left,
                                          const Formula *right)
{
    Pairs rest = {0};
    uint64_t common = 0;
    FOR_EACH_CLASS(class, algebra)
    {
        common |= left->may[class] & right->may[class];
        rest.rows[class] = left->may[class] & ~right->may[class];
    }
    if (!common)
        return left;
    if (formula_is_part_of(algebra, left, right))
        return filter(algebra, 0);
    if (right->kind == FORMULA_PAIRS ||
        (left->kind == FORMULA_FILTER && right->kind == FORMULA_FILTER))
        return formula_apply(algebra, FORMULA_INTERSECTION, left,
                             make(algebra, FORMULA_PAIRS, NULL, NULL, &rest));
    return NULL;
}

static const Formula *simplify_inverse(Algebra *algebra, const Formula *formula, const Pairs *may)
{
    FormulaKind kind = formula->kind;
    if (depends_only_on_classes(formula))
        return make(algebra, kind, NULL, NULL, may);
    if ((kind >= FORMULA_LOC && kind <= FORMULA_CLUSTER) || kind == FORMULA_DOMAIN)
        return formula;
    if (kind == FORMULA_INVERSE)
        return formula->left;
    if (kind != FORMULA_SEQUENCE && kind != FORMULA_UNION)
        return NULL;
    return formula_apply(algebra, kind,
                         formula_apply(algebra, FORMULA_INVERSE, formula->right, NULL),
                         formula_apply(algebra, FORMULA_INVERSE, formula->left, NULL));
}

/* NULL if nothing simpler is known. */
static const Formula *simplify(Algebra *algebra, FormulaKind kind, const Formula *left,
                               const Formula *right, const Pairs *may)
{
    switch (kind) {
    case FORMULA_SEQUENCE:
        return simplify_sequence(algebra, left, right, may);
    case FORMULA_INTERSECTION:
        return simplify_intersection(algebra, left, right, may);
    case FORMULA_DIFFERENCE:
        return simplify_difference(algebra, left, right);
    case FORMULA_INVERSE:
        return simplify_inverse(algebra, left, may);
    case FORMULA_UNION:
        if (formula_is_part_of(algebra, left, right))
            return right;
        if (formula_is_part_of(algebra, right, left))
            return left;
        return depends_only_on_classes(left) && left->kind == right->kind
                   ? make(algebra, left->kind, NULL, NULL, may)
                   : NULL;
    case FORMULA_CLOSURE:
        return left->kind == FORMULA_FILTER || left->kind == FORMULA_PO ||
                       left->kind == FORMULA_CO || left->kind == FORMULA_CLOSURE
                   ? left
                   : NULL;
    default:
        /* The read of an update has its class from the start, though its write comes later. */
        if (left->kind == FORMULA_FILTER || left->kind == FORMULA_RMW ||
            (left->kind == FORMULA_INVERSE && left->left->kind == FORMULA_RMW))
            return filter(algebra, left->domain);
        return NULL;
    }
}

const Formula *formula_apply(Algebra *algebra, FormulaKind kind, const Formula *left,
                             const Formula *right)
{
    Pairs may = possible_pairs(algebra, kind, left, right);
    const Formula *simpler = simplify(algebra, kind, left, right, &may);
    return simpler ? simpler : make(algebra, kind, left, right, &may);
}

static const Formula *either(Algebra *algebra, const Formula *left, const Formula *right)
{
    return formula_apply(algebra, FORMULA_UNION, left, right);
}

/* All the threads are on one agent. */
static const Formula *translate_primitive(Algebra *algebra, Primitive primitive)
{
    uint64_t in_threads = algebra->all & ~class_bit(CLASS_INITIAL);
    const Formula *rmw = formula_primitive(algebra, FORMULA_RMW);
    switch (primitive) {
    case PRIMITIVE_ALL:
        return formula_identity(algebra);
    case PRIMITIVE_READS:
        return filter(algebra, classes_in_roles(algebra, ROLE_LOAD, ROLE_RMW_READ));
    case PRIMITIVE_WRITES:
        return filter(algebra, classes_in_roles(algebra, ROLE_STORE, ROLE_RMW_WRITE));
    case PRIMITIVE_FENCES:
        return filter(algebra, classes_in_roles(algebra, ROLE_FENCE, ROLE_FENCE));
    case PRIMITIVE_INITIAL:
        return filter(algebra, class_bit(CLASS_INITIAL));
    case PRIMITIVE_PO:
        return formula_primitive(algebra, FORMULA_PO);
    case PRIMITIVE_RF:
        return formula_primitive(algebra, FORMULA_RF);
    case PRIMITIVE_CO:
        return formula_primitive(algebra, FORMULA_CO);
    case PRIMITIVE_LOC:
    case PRIMITIVE_VLOC:
        return formula_primitive(algebra, FORMULA_LOC);
    case PRIMITIVE_INT:
        return formula_primitive(algebra, FORMULA_INT);
    case PRIMITIVE_SAME_WAVEFRONT:
    case PRIMITIVE_SAME_WORKGROUP:
    case PRIMITIVE_SAME_CLUSTER:
        return formula_primitive(algebra,
                                 FORMULA_WAVEFRONT + (primitive - PRIMITIVE_SAME_WAVEFRONT));
    case PRIMITIVE_SAME_AGENT:
        return either(algebra, all_pairs(algebra, in_threads, in_threads),
                      formula_identity(algebra));
    case PRIMITIVE_SAME_INSTANCE:
        return either(algebra, formula_identity(algebra),
                      either(algebra, rmw, formula_apply(algebra, FORMULA_INVERSE, rmw, NULL)));
    case PRIMITIVE_RMW:
        return rmw;
    default:
        return primitive >= PRIMITIVE_ADDR && primitive <= PRIMITIVE_SDEP
                   ? formula_primitive(algebra, FORMULA_DEPENDENCY)
                   : filter(algebra, 0);
    }
}

static const Formula *translate_tag(Algebra *algebra, Tag tag)
{
    uint64_t classes = 0;
    FOR_EACH_CLASS(class, algebra)
    {
        TagSet tags = event_class_tags(&algebra->classes[class]);
        classes |= tags_have_tag(&tags, tag) ? class_bit(class) : 0;
    }
    return filter(algebra, classes);
}

/* Nothing is assumed of it, but that its body decides whether it uses dependencies. */
static const Formula *translate_recursive(Algebra *algebra, const Node *node)
{
    Pairs may = product(algebra, algebra->all, algebra->all);
    Formula *formula = add(algebra, FORMULA_RECURSIVE, &may);
    formula->group = node->cycle_end ? node->cycle_begin : node->id;
    formula->uses_recursion = formula->uses_communication = true;
    algebra->translations[node->id] = formula;
    formula->left = formula_of(algebra, node->left);
    formula->uses_dependencies = formula->left->uses_dependencies;
    return formula;
}

static const Formula *translate(Algebra *algebra, const Node *node)
{
    static const FormulaKind kinds[] = {
        [NODE_UNION] = FORMULA_UNION,           [NODE_INTERSECTION] = FORMULA_INTERSECTION,
        [NODE_DIFFERENCE] = FORMULA_DIFFERENCE, [NODE_SEQUENCE] = FORMULA_SEQUENCE,
        [NODE_INVERSE] = FORMULA_INVERSE,       [NODE_CLOSURE] = FORMULA_CLOSURE,
        [NODE_DOMAIN] = FORMULA_DOMAIN};
    if (node->kind == NODE_RECURSIVE)
        return translate_recursive(algebra, node);
    const Formula *left = node->left ? formula_of(algebra, node->left) : NULL;
    const Formula *right = node->right ? formula_of(algebra, node->right) : NULL;
    switch (node->kind) {
    case NODE_EMPTY:
        return filter(algebra, 0);
    case NODE_PRIMITIVE:
        return translate_primitive(algebra, node->primitive);
    case NODE_TAG:
        return translate_tag(algebra, node->tag);
    case NODE_IDENTITY:
        return left;
    case NODE_RANGE:
        return formula_apply(algebra, FORMULA_DOMAIN,
                             formula_apply(algebra, FORMULA_INVERSE, left, NULL), NULL);
    case NODE_PRODUCT:
        left = formula_apply(algebra, FORMULA_SEQUENCE, left,
                             all_pairs(algebra, algebra->all, algebra->all));
        return formula_apply(algebra, FORMULA_SEQUENCE, left, right);
    default:
        return formula_apply(algebra, kinds[node->kind], left, right);
    }
}

const Formula *formula_of(Algebra *algebra, const Node *node)
{
    if (!algebra->translations[node->id])
        algebra->translations[node->id] = translate(algebra, node);
    return algebra->translations[node->id];
}
