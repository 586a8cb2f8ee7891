#include "explore/model/image.h"

#include <string.h>

void evaluator_init(Evaluator *evaluator, const Algebra *algebra, History *history)
{
    *evaluator = (Evaluator){algebra, history, .tables = g_new0(Table, algebra->formulas->len),
                             .used = g_array_new(false, false, sizeof(unsigned))};
}

void evaluator_clear(Evaluator *evaluator)
{
    for (unsigned i = 0; i < evaluator->algebra->formulas->len; i++) {
        g_free(evaluator->tables[i].sets);
        g_free(evaluator->tables[i].is_known);
    }
    g_free(evaluator->tables);
    g_array_unref(evaluator->used);
}

static const Formula *formula_at(const Evaluator *evaluator, unsigned id)
{
    return evaluator->algebra->formulas->pdata[id];
}

void evaluator_catch_up(Evaluator *evaluator, Edges edges)
{
    History *history = evaluator->history;
    /* What was worked out for the top event depends on which of its edges counted. */
    uint32_t intact = MIN(history->intact, history->count - (edges != EDGES_ALL));
    history->intact = history->count - (edges != EDGES_ALL);
    evaluator->edges = edges;
    evaluator->words = 2 * (history->count / (2 * WORD_BITS) + 1);
    for (unsigned i = 0; i < evaluator->used->len; i++) {
        Table *table = &evaluator->tables[g_array_index(evaluator->used, unsigned, i)];
        table->count = MIN(table->count, intact);
        table->is_solved = false;
    }
}

static Table *table_of(Evaluator *evaluator, const Formula *formula)
{
    Table *table = &evaluator->tables[formula->id];
    if (table->sets)
        return table;
    if (formula->kind == FORMULA_FILTER)
        table->sets = g_new0(uint64_t, HISTORY_WORDS);
    else if (formula->kind == FORMULA_RECURSIVE)
        table->sets = g_new(uint64_t, (size_t)HISTORY_CAPACITY * HISTORY_WORDS);
    else
        table->sets = g_new(uint64_t, triangle_offset(HISTORY_CAPACITY));
    if (formula->kind != FORMULA_FILTER && formula->kind != FORMULA_RECURSIVE)
        table->is_known = g_new0(uint64_t, HISTORY_WORDS);
    g_array_append_val(evaluator->used, formula->id);
    return table;
}

static void set_bit_to(uint64_t *set, uint32_t member, uint64_t value)
{
    uint64_t *word = &set[member / WORD_BITS];
    *word = (*word & ~(UINT64_C(1) << member % WORD_BITS)) | value << member % WORD_BITS;
}

/* It may have stale members beyond the top event, so it is only for intersecting with. */
static const uint64_t *filter_events(Evaluator *evaluator, const Formula *formula)
{
    Table *table = table_of(evaluator, formula);
    const History *history = evaluator->history;
    for (; table->count < history->count; table->count++)
        set_bit_to(table->sets, table->count,
                   formula->domain >> history->events[table->count].class & 1);
    return table->sets;
}

static uint64_t related_classes(const Algebra *algebra, const Formula *formula, Direction direction,
                                uint64_t classes)
{
    uint64_t related = 0;
    for (unsigned class = 0; class < algebra->class_count; class ++) {
        if (direction == FORWARD)
            related |= classes >> class & 1 ? formula->may[class] : 0;
        else
            related |= (uint64_t)((formula->may[class] & classes) != 0) << class;
    }
    return related;
}

static bool add_pairs_image(const Evaluator *evaluator, const Formula *formula, Direction direction,
                            const uint64_t *set, uint64_t *image)
{
    const History *history = evaluator->history;
    uint64_t classes = 0;
    FOR_EACH_EVENT (event, set, evaluator)
        classes |= UINT64_C(1) << history->events[event].class;
    uint64_t related = related_classes(evaluator->algebra, formula, direction, classes);
    for (uint32_t event = 0; related && event < history->count; event++)
        image[event / WORD_BITS] |= (related >> history->events[event].class & 1)
                                    << event % WORD_BITS;
    return related;
}

/* An intersection or a difference, which can only be taken for one event at a time. */
static bool add_image_of_one(Evaluator *evaluator, const Formula *formula, Direction direction,
                             uint32_t event, uint64_t *image)
{
    const HistoryEvent *events = evaluator->history->events;
    EMPTY_SET(left, evaluator);
    if (!add_event_image(evaluator, formula->left, direction, event, left))
        return false;
    uint64_t news = 0;
    for (unsigned word = 0; word < evaluator->words; word++)
        news |= left[word] &= ~image[word];
    if (!news)
        return true;
    if (formula->right->kind == FORMULA_PAIRS) {
        const uint64_t *may = formula->right->may;
        FOR_EACH_EVENT (other, left, evaluator) {
            if (!(direction == FORWARD ? may[events[event].class] >> events[other].class & 1
                                       : may[events[other].class] >> events[event].class & 1))
                bit_remove(left, other);
        }
        return bits_add_common(image, left, left, evaluator->words);
    }
    EMPTY_SET(right, evaluator);
    add_event_image(evaluator, formula->right, direction, event, right);
    for (unsigned word = 0; word < evaluator->words; word++)
        image[word] |=
            left[word] & (formula->kind == FORMULA_DIFFERENCE ? ~right[word] : right[word]);
    return true;
}

static bool add_row(uint64_t *image, const uint64_t *triangle, uint32_t event)
{
    const uint64_t *row = triangle + triangle_offset(event);
    uint64_t any = 0;
    for (uint32_t word = 0; word <= event / WORD_BITS; word++) {
        image[word] |= row[word];
        any |= row[word];
    }
    return any;
}

static void keep_row(const Table *table, uint32_t event, const uint64_t *set)
{
    uint64_t *row = table->sets + triangle_offset(event);
    for (uint32_t word = 0; word <= event / WORD_BITS; word++)
        ((volatile uint64_t *)row)[word] = set[word];
}

/* The relation is transitive, so an event that leads to one already taken adds nothing. */
static bool add_closure_rows(const Evaluator *evaluator, const Table *table, const uint64_t *set,
                             uint32_t end, uint64_t *image)
{
    EMPTY_SET(rest, evaluator);
    bits_add_common(rest, set, set, evaluator->words);
    uint64_t any = 0;
    for (uint32_t event = end; (event = bits_last_below(rest, event)) != NO_INDEX;) {
        const uint64_t *row = table->sets + triangle_offset(event);
        for (uint32_t word = 0; word <= event / WORD_BITS; word++) {
            image[word] |= row[word];
            rest[word] &= ~row[word];
            any |= row[word];
        }
    }
    return any;
}

static const Table *closure_rows(Evaluator *evaluator, const Formula *formula, uint32_t end)
{
    Table *table = table_of(evaluator, formula);
    for (; table->count < end; table->count++) {
        EMPTY_SET(row, evaluator);
        if (add_event_image(evaluator, formula->left, BACKWARD, table->count, row))
            add_closure_rows(evaluator, table, row, table->count, row);
        keep_row(table, table->count, row);
    }
    return table;
}

static bool add_settled_closure_image(Evaluator *evaluator, const Formula *formula,
                                      Direction direction, const uint64_t *set, uint64_t *image)
{
    uint32_t count = evaluator->history->count;
    if (direction == BACKWARD) {
        uint32_t end = bits_last_below(set, count) + 1;
        return add_closure_rows(evaluator, closure_rows(evaluator, formula, end), set, end, image);
    }
    const Table *table = closure_rows(evaluator, formula, count);
    bool has_any = false;
    for (uint32_t event = set_next((Matrix){(uint64_t *)set, 1, evaluator->words}, 0);
         event < count; event++) {
        const uint64_t *row = table->sets + triangle_offset(event);
        uint64_t common = 0;
        for (uint32_t word = 0; word <= event / WORD_BITS; word++)
            common |= row[word] & set[word];
        if (common)
            bit_add(image, event);
        has_any |= common != 0;
    }
    return has_any;
}

static bool add_closure_image(Evaluator *evaluator, const Formula *formula, Direction direction,
                              const uint64_t *set, uint64_t *image)
{
    if (formula->is_settled)
        return add_settled_closure_image(evaluator, formula, direction, set, image);
    EMPTY_SET(reached, evaluator);
    EMPTY_SET(frontier, evaluator);
    for (uint64_t news = bits_add_common(frontier, set, set, evaluator->words); news;) {
        EMPTY_SET(next, evaluator);
        add_image(evaluator, formula->left, direction, frontier, next);
        news = 0;
        for (unsigned word = 0; word < evaluator->words; word++) {
            news |= frontier[word] = next[word] & ~reached[word] & ~set[word];
            reached[word] |= next[word];
        }
    }
    return bits_add_common(image, reached, reached, evaluator->words);
}

/* For a settled formula, backward. */
static bool add_kept_row(Evaluator *evaluator, const Formula *formula, uint32_t event,
                         uint64_t *image)
{
    Table *table = table_of(evaluator, formula);
    for (; table->count <= event; table->count++)
        bit_remove(table->is_known, table->count);
    if (!bit_has(table->is_known, event)) {
        EMPTY_SET(row, evaluator);
        if (formula->kind == FORMULA_SEQUENCE)
            add_event_image(evaluator, formula, BACKWARD, event, row);
        else
            add_image_of_one(evaluator, formula, BACKWARD, event, row);
        keep_row(table, event, row);
        bit_add(table->is_known, event);
    }
    return add_row(image, table->sets, event);
}

static bool add_image_one_by_one(Evaluator *evaluator, const Formula *formula, Direction direction,
                                 const uint64_t *set, uint64_t *image)
{
    bool has_any = false;
    FOR_EACH_EVENT (event, set, evaluator)
        has_any |= add_event_image(evaluator, formula, direction, event, image);
    return has_any;
}

static bool add_domain_image(Evaluator *evaluator, const Formula *formula, const uint64_t *set,
                             uint64_t *image)
{
    EMPTY_SET(all, evaluator);
    EMPTY_SET(domain, evaluator);
    for (uint32_t event = 0; event < evaluator->history->count; event++)
        set_bit_to(all, event, evaluator->history->events[event].class != CLASS_UNSEEN);
    add_image(evaluator, formula->left, BACKWARD, all, domain);
    return bits_add_common(image, set, domain, evaluator->words);
}

static uint64_t *square_row(const Table *table, uint32_t event)
{
    return table->sets + (size_t)event * HISTORY_WORDS;
}

/* Returns whether some set grew. */
static bool improve(Evaluator *evaluator, const Formula *formula)
{
    const Table *table = table_of(evaluator, formula);
    uint64_t news = 0;
    for (uint32_t event = table->count; event < evaluator->history->count; event++) {
        EMPTY_SET(one, evaluator);
        EMPTY_SET(row, evaluator);
        set_bit_to(one, event, evaluator->history->events[event].class != CLASS_UNSEEN);
        add_image(evaluator, formula->left, BACKWARD, one, row);
        for (unsigned word = 0; word < evaluator->words; word++) {
            news |= row[word] & ~square_row(table, event)[word];
            square_row(table, event)[word] |= row[word];
        }
    }
    return news;
}

/* If all of the group are settled, the sets of the older events stand. */
static void solve_group(Evaluator *evaluator, unsigned group)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    bool is_settled = true;
    for (unsigned id = 0; id < evaluator->algebra->formulas->len; id++) {
        const Formula *formula = formula_at(evaluator, id);
        if (formula->kind == FORMULA_RECURSIVE && formula->group == group) {
            g_ptr_array_add(members, (Formula *)formula);
            is_settled &= formula->is_settled;
        }
    }
    for (unsigned i = 0; i < members->len; i++) {
        Table *table = table_of(evaluator, members->pdata[i]);
        table->is_solved = true;
        table->count = is_settled ? table->count : 0;
        for (uint32_t event = table->count; event < evaluator->history->count; event++)
            bits_clear(square_row(table, event), is_settled ? HISTORY_WORDS : evaluator->words);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = 0; i < members->len; i++)
            has_grown |= improve(evaluator, members->pdata[i]);
    }
    for (unsigned i = 0; i < members->len; i++)
        table_of(evaluator, members->pdata[i])->count = evaluator->history->count;
}

static bool add_recursive_image(Evaluator *evaluator, const Formula *formula, Direction direction,
                                const uint64_t *set, uint64_t *image)
{
    const Table *table = table_of(evaluator, formula);
    if (!table->is_solved)
        solve_group(evaluator, formula->group);
    for (uint32_t event = 0; event < evaluator->history->count; event++) {
        const uint64_t *row = square_row(table, event);
        if (direction == BACKWARD) {
            if (bit_has(set, event))
                bits_add_common(image, row, row, evaluator->words);
            continue;
        }
        EMPTY_SET(common, evaluator);
        if (bits_add_common(common, row, set, evaluator->words))
            bit_add(image, event);
    }
    return true;
}

static bool add_sequence_image(Evaluator *evaluator, const Formula *formula, Direction direction,
                               const uint64_t *set, uint64_t *image)
{
    EMPTY_SET(middle, evaluator);
    return add_image(evaluator, direction == FORWARD ? formula->left : formula->right, direction,
                     set, middle) &&
           add_image(evaluator, direction == FORWARD ? formula->right : formula->left, direction,
                     middle, image);
}

/* The only member, or NO_INDEX. */
static uint32_t sole_member(const uint64_t *set, unsigned words)
{
    uint32_t member = NO_INDEX;
    for (unsigned word = 0; word < words; word++) {
        if (!set[word])
            continue;
        if (member != NO_INDEX || set[word] & (set[word] - 1))
            return NO_INDEX;
        member = word * WORD_BITS + (uint32_t)__builtin_ctzll(set[word]);
    }
    return member;
}

static G_GNUC_NO_INLINE bool add_event_sequence_image(Evaluator *evaluator, const Formula *first,
                                                      const Formula *second, Direction direction,
                                                      uint32_t event, uint64_t *image)
{
    EMPTY_SET(middle, evaluator);
    if (!add_event_image(evaluator, first, direction, event, middle))
        return false;
    uint32_t next = sole_member(middle, evaluator->words);
    if (next == NO_INDEX)
        return add_image(evaluator, second, direction, middle, image);
    /* Many reads take one write, so what leads to that is worth keeping. */
    if (direction == BACKWARD && first->kind == FORMULA_RF && second->kind == FORMULA_SEQUENCE &&
        second->is_settled)
        return add_kept_row(evaluator, second, next, image);
    return add_event_image(evaluator, second, direction, next, image);
}

static G_GNUC_NO_INLINE bool add_singleton_image(Evaluator *evaluator, const Formula *formula,
                                                 Direction direction, uint32_t event,
                                                 uint64_t *image)
{
    EMPTY_SET(one, evaluator);
    bit_add(one, event);
    return add_image(evaluator, formula, direction, one, image);
}

bool add_event_image(Evaluator *evaluator, const Formula *formula, Direction direction,
                     uint32_t event, uint64_t *image)
{
    uint64_t class = UINT64_C(1) << evaluator->history->events[event].class;
    for (bool has_any = false;;) {
        const Formula *first = direction == FORWARD ? formula->left : formula->right;
        const Formula *second = direction == FORWARD ? formula->right : formula->left;
        if (!(class & (direction == FORWARD ? formula->domain : formula->range)))
            return has_any;
        switch (formula->kind) {
        case FORMULA_FILTER:
            bit_add(image, event);
            return true;
        case FORMULA_INVERSE:
            formula = formula->left;
            direction = !direction;
            continue;
        case FORMULA_UNION:
            if (class & (direction == FORWARD ? formula->left->domain : formula->left->range))
                has_any |= add_event_image(evaluator, formula->left, direction, event, image);
            formula = formula->right;
            continue;
        case FORMULA_SEQUENCE:
            formula = second;
            if (first->kind == FORMULA_FILTER)
                continue;
            return add_event_sequence_image(evaluator, first, second, direction, event, image) ||
                   has_any;
        case FORMULA_INTERSECTION:
        case FORMULA_DIFFERENCE:
            return (formula->is_settled && direction == BACKWARD
                        ? add_kept_row(evaluator, formula, event, image)
                        : add_image_of_one(evaluator, formula, direction, event, image)) ||
                   has_any;
        case FORMULA_CLOSURE:
            if (formula->is_settled && direction == BACKWARD)
                return add_row(image, closure_rows(evaluator, formula, event + 1)->sets, event) ||
                       has_any;
            return add_singleton_image(evaluator, formula, direction, event, image) || has_any;
        default:
            return (formula->kind >= FORMULA_PO && formula->kind <= FORMULA_CLUSTER
                        ? add_primitive_event_image(evaluator, formula->kind, direction, event,
                                                    image)
                        : add_singleton_image(evaluator, formula, direction, event, image)) ||
                   has_any;
        }
    }
}

bool add_image(Evaluator *evaluator, const Formula *formula, Direction direction,
               const uint64_t *set, uint64_t *image)
{
    switch (formula->kind) {
    case FORMULA_EMPTY:
    case FORMULA_DEPENDENCY:
        return false;
    case FORMULA_FILTER:
        return bits_add_common(
            image, set,
            formula->domain == evaluator->algebra->all ? set : filter_events(evaluator, formula),
            evaluator->words);
    case FORMULA_PAIRS:
        return add_pairs_image(evaluator, formula, direction, set, image);
    case FORMULA_INVERSE:
        return add_image(evaluator, formula->left, !direction, set, image);
    case FORMULA_UNION: {
        bool has_left = add_image(evaluator, formula->left, direction, set, image);
        return add_image(evaluator, formula->right, direction, set, image) || has_left;
    }
    case FORMULA_INTERSECTION:
    case FORMULA_DIFFERENCE:
        return add_image_one_by_one(evaluator, formula, direction, set, image);
    case FORMULA_SEQUENCE:
        return add_sequence_image(evaluator, formula, direction, set, image);
    case FORMULA_CLOSURE:
        return add_closure_image(evaluator, formula, direction, set, image);
    case FORMULA_DOMAIN:
        return add_domain_image(evaluator, formula, set, image);
    case FORMULA_RECURSIVE:
        return add_recursive_image(evaluator, formula, direction, set, image);
    default:
        return add_primitive_image(evaluator, formula->kind, direction, set, image);
    }
}
