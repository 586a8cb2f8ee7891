#include "lang/event_syntax.h"

#include "lang/aarch64/aarch64.h"

/* No location holds 255, so a comparison with it fails. */
static const EventRow rows[] = {
    {OPERATION_LOAD, "", "ldr {r},[{a}]"},
    {OPERATION_LOAD, "A", "ldar {r},[{a}]"},
    {OPERATION_LOAD, "Q", "ldapr {r},[{a}]"},
    {OPERATION_LOAD, "X", "ldxr {r},[{a}]"},
    {OPERATION_LOAD, "X A", "ldaxr {r},[{a}]"},
    {OPERATION_LOAD, "X CAS", "mov {r},#255; cas {r},W27,[{a}]"},
    {OPERATION_LOAD, "X CAS A", "mov {r},#255; casa {r},W27,[{a}]"},
    {OPERATION_STORE, "", "str W27,[{a}]"},
    {OPERATION_STORE, "L", "stlr W27,[{a}]"},
    {OPERATION_STORE, "X", "stxr {r},W27,[{a}]"},
    {OPERATION_STORE, "X L", "stlxr {r},W27,[{a}]"},
    {OPERATION_EXCHANGE, "X", "swp W27,{r},[{a}]"},
    {OPERATION_EXCHANGE, "X A", "swpa W27,{r},[{a}]"},
    {OPERATION_EXCHANGE, "X L", "swpl W27,{r},[{a}]"},
    {OPERATION_EXCHANGE, "X A L", "swpal W27,{r},[{a}]"},
    {OPERATION_EXCHANGE, "X NoRet", "swp W27,WZR,[{a}]"},
    {OPERATION_EXCHANGE, "X NoRet L", "swpl W27,WZR,[{a}]"},
    {OPERATION_EXCHANGE, "X CAS", "mov {r},#{e}; cas {r},W27,[{a}]"},
    {OPERATION_EXCHANGE, "X CAS A", "mov {r},#{e}; casa {r},W27,[{a}]"},
    {OPERATION_EXCHANGE, "X CAS L", "mov {r},#{e}; casl {r},W27,[{a}]"},
    {OPERATION_EXCHANGE, "X CAS A L", "mov {r},#{e}; casal {r},W27,[{a}]"},
    {0},
};

const EventSyntax a64_event_syntax = {
    rows,
    "W",
    "",
    "X",
    0,
    25,
    .set_value = "mov W27,#{n}",
    .data_dependency = "eor W28,{r},{r}; add W27,W27,W28",
    .address_dependency = "eor W28,{r},{r}; add X26,{a},W28,SXTW",
    .control_dependency = "cbnz {r},{l}; {l}:",
    .dependent_address = "X26",
};
