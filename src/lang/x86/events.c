#include "lang/event_syntax.h"

#include "lang/x86/x86.h"

/* TSO orders all that a dependency would. */
static const EventRow rows[] = {
    {OPERATION_LOAD, "", "movl ({x}),{r}"},
    {OPERATION_STORE, "", "movl ${n},({x})"},
    {OPERATION_EXCHANGE, "X", "movl ${n},{r}; xchgl {r},({x})"},
    {0},
};

const EventSyntax x86_event_syntax = {
    rows, "%r", "d", "r", 8, 15,
};
