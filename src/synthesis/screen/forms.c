#include "synthesis/screen/forms.h"

#include <string.h>

/* A skeleton's vertices, which have its own locations. */
typedef struct {
    Vertex vertices[MAX_ACTIONS];
    unsigned count;
    /* By SideKind and action: its vertex, or NO_VERTEX. */
    uint8_t owners[2][MAX_ACTIONS];
} Division;

/* What one piece has on one side: each action, and its kind and vertex as one number. */
typedef struct {
    const Action *actions[MAX_ACTIONS];
    unsigned kinds[MAX_ACTIONS];
    unsigned count;
} Row;

typedef struct {
    Arena *arena;
    Forms *forms;
    /* Of Form; and for each, of Row: both sides of each piece in turn. */
    GPtrArray *list;
    GPtrArray *rows;
} Builder;

/* An operation's fences belong to its access. Those of a call are vertices themselves, unless it
 * has no access. */
static void divide_source(Division *division, const Skeleton *skeleton, bool is_call)
{
    const ActionList *source = &skeleton->sides[SIDE_SOURCE];
    bool is_divided = is_call && skeleton->location_count > 0;
    for (unsigned i = 0; i < source->count; i++) {
        const Action *action = &source->actions[i];
        division->count += division->count == 0 || (is_divided && !action->shares_instruction);
        Vertex *vertex = &division->vertices[division->count - 1];
        if (is_divided || action->kind != EVENT_FENCE)
            division->owners[SIDE_SOURCE][i] = (uint8_t)(division->count - 1);
        vertex->reads |= action->kind == EVENT_READ;
        vertex->writes |= action->kind == EVENT_WRITE;
        vertex->writes_back |= action->kind == EVENT_WRITE && !action->token &&
                               action->shares_instruction && action->origin + 1U == i;
        vertex->is_unread |= action->kind == EVENT_READ && !action->shows;
        vertex->location = action->kind == EVENT_FENCE ? vertex->location : action->location;
    }
    division->count = MAX(division->count, 1);
}

static bool performs(const Action *action, const Action *source)
{
    return action->kind == source->kind && action->location == source->location &&
           (action->kind == EVENT_WRITE ? action->token && action->token == source->token
                                        : action->shows && action->shows == source->shows);
}

/* The read of an update that shows nothing is known by its write. */
static void divide_target(Division *division, const Skeleton *skeleton, bool is_call)
{
    const ActionList *source = &skeleton->sides[SIDE_SOURCE];
    const ActionList *target = &skeleton->sides[SIDE_TARGET];
    uint8_t *owners = division->owners[SIDE_TARGET];
    for (unsigned i = 0; i < target->count; i++) {
        for (unsigned j = 0; target->actions[i].kind != EVENT_FENCE && j < source->count; j++) {
            if (!performs(&target->actions[i], &source->actions[j]))
                continue;
            owners[i] = division->owners[SIDE_SOURCE][j];
            ActionSet own = target->actions[i].dependencies[DEPENDENCY_RMW];
            ActionSet given = source->actions[j].dependencies[DEPENDENCY_RMW];
            if (!own || target->actions[action_set_first(own)].shows ||
                (given ? source->actions[action_set_first(given)].shows != 0 : !is_call))
                continue;
            Vertex *vertex = &division->vertices[owners[i]];
            owners[action_set_first(own)] = owners[i];
            vertex->reads = true;
            vertex->is_unread = false;
            vertex->has_added_read = !given;
        }
    }
}

/* A load whose value is unused may as well read what a load of the lowering does that shows
 * nothing. That one may be there for its ordering. */
static void pair_unused_loads(Division *division, const Skeleton *skeleton)
{
    const ActionList *target = &skeleton->sides[SIDE_TARGET];
    uint8_t *owners = division->owners[SIDE_TARGET];
    for (unsigned i = 0, next = 0; i < target->count; i++) {
        const Action *action = &target->actions[i];
        next = owners[i] == NO_VERTEX ? next : owners[i] + 1U;
        for (unsigned j = next; action->kind == EVENT_READ && owners[i] == NO_VERTEX &&
                                !action->shows && j < division->count;
             j++) {
            Vertex *vertex = &division->vertices[j];
            if (vertex->is_unread && !vertex->writes && vertex->location == action->location) {
                vertex->is_unread = false;
                owners[i] = (uint8_t)j;
            }
        }
    }
}

/* Each vertex must have just its read and then its write, and the vertices of one location must be
 * in order. Further reads that show nothing can be left out, since no one reads from them. */
static bool is_faithful(const Division *division, const Skeleton *skeleton, SideKind side,
                        bool *omits)
{
    const ActionList *list = &skeleton->sides[side];
    const uint8_t *owners = division->owners[side];
    Vertex found[MAX_ACTIONS] = {0};
    uint8_t latest[MAX_FUNCTION_LOCATIONS] = {0};
    for (unsigned i = 0; i < list->count; i++) {
        const Action *action = &list->actions[i];
        if (action->kind == EVENT_FENCE)
            continue;
        if (owners[i] == NO_VERTEX && action->kind == EVENT_READ && !action->shows) {
            *omits = true;
            continue;
        }
        if (owners[i] == NO_VERTEX || owners[i] < latest[action->location])
            return false;
        Vertex *vertex = &found[owners[i]];
        if (vertex->writes || (action->kind == EVENT_READ
                                   ? vertex->reads
                                   : !action->token && !division->vertices[owners[i]].writes_back))
            return false;
        latest[action->location] = owners[i];
        vertex->reads |= action->kind == EVENT_READ;
        vertex->writes = action->kind == EVENT_WRITE;
    }
    for (unsigned i = 0; i < division->count; i++) {
        const Vertex *wanted = &division->vertices[i];
        if (found[i].reads != (wanted->reads && !(side == SIDE_TARGET ? wanted->is_unread
                                                                      : wanted->has_added_read)) ||
            found[i].writes != (wanted->writes && !(side == SIDE_TARGET && wanted->writes_back)))
            return false;
    }
    return true;
}

/* Another vertex's access may then lie between two of a piece's own. */
static bool moves_accesses(const Division *division, const Skeleton *skeleton)
{
    unsigned latest = 0;
    for (unsigned i = 0; i < skeleton->sides[SIDE_TARGET].count; i++) {
        unsigned owner = division->owners[SIDE_TARGET][i];
        if (owner < latest)
            return true;
        latest = owner == NO_VERTEX ? latest : owner;
    }
    return false;
}

/* A lowering's fences cannot be told apart by vertex, so every piece has them all. */
static Row row_of(const Division *division, const Skeleton *skeleton, SideKind side, unsigned first,
                  unsigned end)
{
    Row row = {0};
    const ActionList *list = &skeleton->sides[side];
    for (unsigned i = 0; i < list->count; i++) {
        const Action *action = &list->actions[i];
        unsigned owner = division->owners[side][i];
        if (owner == NO_VERTEX ? action->kind != EVENT_FENCE : owner < first || owner >= end)
            continue;
        row.actions[row.count] = action;
        row.kinds[row.count++] =
            action->kind + EVENT_KINDS * (action->kind == EVENT_FENCE ? NO_VERTEX : owner - first);
    }
    return row;
}

static unsigned find_form(const Builder *builder, const Vertex *vertices, unsigned count)
{
    Form *form = ARENA_NEW(builder->arena, Form, 1);
    uint8_t numbers[MAX_FUNCTION_LOCATIONS] = {0};
    for (uint8_t used = 0; form->vertex_count < count; form->vertex_count++) {
        Vertex vertex = vertices[form->vertex_count];
        if (!vertex.reads && !vertex.writes)
            continue;
        numbers[vertex.location] = numbers[vertex.location] ? numbers[vertex.location] : ++used;
        vertex.location = numbers[vertex.location] - 1;
        form->vertices[form->vertex_count] = vertex;
    }
    for (unsigned i = 0; i < builder->list->len; i++) {
        const Form *other = builder->list->pdata[i];
        if (other->vertex_count == count &&
            !memcmp(other->vertices, form->vertices, sizeof form->vertices))
            return i;
    }
    g_ptr_array_add(builder->list, form);
    g_ptr_array_add(builder->rows, g_array_new(FALSE, FALSE, sizeof(Row)));
    return builder->list->len - 1;
}

static bool add_pieces(const Builder *builder, Piece piece)
{
    Division division = {0};
    memset(division.owners, NO_VERTEX, sizeof division.owners);
    divide_source(&division, piece.skeleton, piece.is_call);
    divide_target(&division, piece.skeleton, piece.is_call);
    pair_unused_loads(&division, piece.skeleton);
    for (SideKind side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        if (division.count > MAX_VERTICES ||
            !is_faithful(&division, piece.skeleton, side, &builder->forms->omits_reads[side]))
            return false;
    }
    builder->forms->moves_accesses |= moves_accesses(&division, piece.skeleton);
    for (unsigned first = 0; first < division.count; first++) {
        for (unsigned end = first + 1; end <= division.count; end++) {
            unsigned index = find_form(builder, &division.vertices[first], end - first);
            Form *form = builder->list->pdata[index];
            if (form->piece_count == MAX_PIECES)
                return false;
            form->calls |= (PieceSet)piece.is_call << form->piece_count;
            form->pieces[form->piece_count++] = piece;
            Row rows[] = {row_of(&division, piece.skeleton, SIDE_SOURCE, first, end),
                          row_of(&division, piece.skeleton, SIDE_TARGET, first, end)};
            g_array_append_vals(builder->rows->pdata[index], rows, G_N_ELEMENTS(rows));
        }
    }
    return true;
}

static void add_events(const Builder *builder, Form *form, const Row *rows, SideKind side)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned length = MAX_ACTIONS; length > 0; length--) {
        for (unsigned piece = 0; piece < form->piece_count; piece++) {
            if (rows[2 * piece + side].count == length)
                row_of_events_extend(kinds, rows[2 * piece + side].kinds, length);
        }
    }
    form->event_counts[side] = kinds->len;
    form->events[side] = ARENA_NEW(builder->arena, FormEvent, kinds->len);
    unsigned taken[MAX_PIECES] = {0};
    for (unsigned i = 0; i < kinds->len; i++) {
        unsigned kind = g_array_index(kinds, unsigned, i);
        FormEvent *event = &form->events[side][i];
        *event = (FormEvent){builder->forms->event_counts[side]++, kind % EVENT_KINDS,
                             kind / EVENT_KINDS};
        for (unsigned piece = 0; piece < form->piece_count; piece++) {
            const Row *row = &rows[2 * piece + side];
            if (taken[piece] == row->count || row->kinds[taken[piece]] != kind)
                continue;
            event->actions[piece] = row->actions[taken[piece]++];
            event->pieces |= (PieceSet)1 << piece;
        }
    }
}

bool forms_of(Forms *forms, Arena *arena, const ProgramSpace *space)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Builder builder = {arena, forms, list, rows};
    *forms = (Forms){0};
    for (unsigned i = 0; i < space->operation_count + space->path_count; i++) {
        bool is_call = i >= space->operation_count;
        unsigned index = is_call ? i - space->operation_count : i;
        if (!add_pieces(&builder, (Piece){(is_call ? space->paths : space->operations)[index],
                                          is_call, index}))
            return false;
    }
    forms->forms = ARENA_NEW(arena, Form *, list->len);
    for (; forms->count < list->len; forms->count++) {
        Form *form = forms->forms[forms->count] = list->pdata[forms->count];
        if ((form->vertices[0].writes_back || form->vertices[0].is_unread) &&
            space->allowing == SIDE_SOURCE)
            return false;
        for (SideKind side = SIDE_SOURCE; side <= SIDE_TARGET; side++)
            add_events(&builder, form, (const Row *)((GArray *)rows->pdata[forms->count])->data,
                       side);
    }
    return true;
}
