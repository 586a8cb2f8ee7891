#include "lang/event_syntax.h"

#include "lang/ppc/ppc.h"

static const EventRow rows[] = {
    {OPERATION_LOAD, "", "lwz {r},0({a})"},
    {OPERATION_LOAD, "X", "lwarx {r},r0,{a}"},
    {OPERATION_STORE, "", "stw r29,0({a})"},
    {OPERATION_STORE, "X", "stwcx. r29,r0,{a}; bne {l}; li {r},1; {l}:"},
    {0},
};

const EventSyntax ppc_event_syntax = {
    rows,
    "r",
    "",
    "r",
    3,
    28,
    .success = 1,
    .set_value = "li r29,{n}",
    .data_dependency = "xor r30,{r},{r}; add r29,r29,r30",
    .address_dependency = "xor r30,{r},{r}; add r31,{a},r30",
    .control_dependency = "cmpw {r},{r}; beq {l}; {l}:",
    .dependent_address = "r31",
};
