#include "lang/event_syntax.h"

#include "lang/arm/arm.h"

static const EventRow rows[] = {
    {OPERATION_LOAD, "", "ldr {r},[{a}]"},
    {OPERATION_LOAD, "X", "ldrex {r},[{a}]"},
    {OPERATION_STORE, "", "str R10,[{a}]"},
    {OPERATION_STORE, "X", "strex {r},R10,[{a}]"},
    {0},
};

const EventSyntax arm_event_syntax = {
    rows,
    "R",
    "",
    "R",
    0,
    9,
    .set_value = "mov R10,#{n}",
    .data_dependency = "eor R11,{r},{r}; add R10,R10,R11",
    .address_dependency = "eor R11,{r},{r}; add R12,{a},R11",
    .control_dependency = "cmp {r},#0; bne {l}; {l}:",
    .dependent_address = "R12",
};
