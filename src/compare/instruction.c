#include "compare/instruction.h"

bool instruction_may_become(const Instruction *instruction, const Instruction *other)
{
    return instruction->location_kind == other->location_kind &&
           (instruction->kind == other->kind ||
            (instruction->kind == OPERATION_EXCHANGE && other->kind != OPERATION_FENCE));
}

void instruction_set_tags(Instruction *instruction, const Language *language, const TagSet *tags)
{
    TagSet weakening = tags_of(language->weakening_tags);
    for (unsigned i = 0; i < tags->count; i++)
        tags_add_tag(tags_have_tag(&weakening, tags->tags[i]) ? &instruction->weakening_tags
                                                              : &instruction->tags,
                     tags->tags[i]);
    instruction->implied_tags = instruction->tags;
    g_auto(GStrv) pairs =
        g_strsplit_set(language->stronger_tags ? language->stronger_tags : "", "> ", -1);
    for (char **pair = pairs; *pair; pair += 2) {
        if (tags_have(&instruction->implied_tags, pair[0]))
            tags_add(&instruction->implied_tags, pair[1]);
    }
}

static bool includes(const TagSet *whole, const TagSet *part)
{
    for (unsigned i = 0; i < part->count; i++) {
        if (!tags_have_tag(whole, part->tags[i]))
            return false;
    }
    return true;
}

/* Whatever tags weaken an instruction, it is above a plain access if it has a scope, and above a
 * store if it is an update without a result. */
static bool orders_no_more(const Instruction *weaker, const Instruction *stronger)
{
    return instruction_may_become(stronger, weaker) && weaker->scope <= stronger->scope &&
           includes(&stronger->implied_tags, &weaker->tags) &&
           (includes(&weaker->weakening_tags, &stronger->weakening_tags) ||
            (weaker->scope == SCOPE_NONE && stronger->scope != SCOPE_NONE) ||
            (weaker->kind != stronger->kind && weaker->kind == OPERATION_STORE &&
             !stronger->has_result));
}

bool instruction_at_most(const Instruction *weaker, const Instruction *stronger)
{
    return weaker == stronger ||
           (orders_no_more(weaker, stronger) && !orders_no_more(stronger, weaker));
}
