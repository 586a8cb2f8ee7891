/* forms.h: the steps of a space, grouped by what they do to memory.
 *
 * A vertex is one load, store, update or fence. An operation is one vertex. A call may be several,
 * and a cycle may pass through only some of them, so each stretch of a path is a piece of its own.
 * Pieces with the same vertices make a form. */
#pragma once

#include "synthesis/synthesis.h"

enum { MAX_VERTICES = 12, MAX_PIECES = 64, NO_VERTEX = UINT8_MAX };

/* A bit for each piece of a form. */
typedef uint64_t PieceSet;

typedef struct {
    bool reads;
    bool writes;
    /* Numbered within the form, as they first appear. */
    uint8_t location;
    /* An update of the source that changes nothing, and that the lowering does without a write. */
    bool writes_back;
    /* The value read is unused, and the lowering has no read for it. */
    bool is_unread;
    /* A call's store that the lowering does with an update, so only the lowering reads. */
    bool has_added_read;
} Vertex;

typedef struct {
    const Skeleton *skeleton;
    /* As in ExampleStep. */
    bool is_call;
    unsigned index;
} Piece;

/* An event that some of a form's pieces have. */
typedef struct {
    /* Counts the events of all forms of a side. */
    unsigned number;
    EventKind kind;
    /* NO_VERTEX for a fence. */
    unsigned vertex;
    /* By piece; NULL for one that lacks it. */
    const Action *actions[MAX_PIECES];
    PieceSet pieces;
} FormEvent;

typedef struct {
    Vertex vertices[MAX_VERTICES];
    unsigned vertex_count;
    Piece pieces[MAX_PIECES];
    unsigned piece_count;
    PieceSet calls;
    /* By SideKind, in program order. */
    FormEvent *events[2];
    unsigned event_counts[2];
} Form;

typedef struct {
    Form **forms;
    unsigned count;
    /* By SideKind: how many events all forms have; and that some piece is without a read that shows
     * nothing. */
    unsigned event_counts[2];
    bool omits_reads[2];
    /* Some lowering has its accesses in another order than the source. */
    bool moves_accesses;
} Forms;

/* They live in `arena`. False unless the two sides of every skeleton read and write alike, so that
 * rf and co of the forbidding side settle those of the other. */
bool forms_of(Forms *forms, Arena *arena, const ProgramSpace *space);
