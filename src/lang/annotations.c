#include "lang/annotations.h"

#include "lang/lisa/lisa.h"

static bool is_declared(const Vocabulary *vocabulary, const Model *model, Tag tag)
{
    const char *name = g_quark_to_string(tag);
    bool is_found = model->declared_tag_count == 0 ? vocabulary_has_tag(vocabulary, name)
                                                   : g_strv_contains(vocabulary->tags, name);
    for (unsigned i = 0; i < model->declared_tag_count; i++)
        is_found |= model->declared_tags[i] == tag;
    return is_found;
}

static bool check_tags(const Program *program, const Pairing *pairing, const Instr *instr,
                       GError **error)
{
    Role role = instr->kind == INSTR_FENCE ? ROLE_FENCE : ROLE_LOAD;
    SourceEvent event = {role, instr->ordering, .tags = &instr->tags};
    TagSet tags = pairing->mapping ? pairing->mapping->map(&event).tags : instr->tags;
    tags_add_all(&tags, &instr->success_tags);
    tags_add_all(&tags, &instr->write_tags);
    for (const Tag *tag = tags.tags; tag < tags.tags + tags.count; tag++) {
        if (!is_declared(program->vocabulary, pairing->model, *tag))
            return fail_at(error, ERROR_INPUT, instr->position,
                           "this makes an event with the tag %s, which the model '%s' does not "
                           "declare%s",
                           g_quark_to_string(*tag), pairing->model->name,
                           tags_have(&instr->tags, "RMW") &&
                                   *tag == g_quark_from_static_string("Once")
                               ? "; is --variant lkmmv2 missing?"
                               : "");
    }
    return true;
}

static bool fits(const DeclaredInstruction *declared, const TagSet *tags)
{
    bool all_fit = declared->count == tags->count;
    for (unsigned i = 0; all_fit && i < tags->count; i++) {
        const Tag *choice = declared->choices[i];
        while (*choice && *choice != tags->tags[i])
            choice++;
        all_fit = *choice != 0;
    }
    return all_fit;
}

/* A kind that is not declared takes no annotations. */
static bool check_form(const Model *model, const Instr *instr, GError **error)
{
    const char *kind = instr->kind == INSTR_LOAD    ? "R"
                       : instr->kind == INSTR_STORE ? "W"
                       : instr->kind == INSTR_RMW   ? "RMW"
                       : instr->kind == INSTR_FENCE ? "F"
                                                    : "";
    bool has_declaration = false;
    for (unsigned i = 0; i < model->declared_instruction_count; i++) {
        const DeclaredInstruction *declared = &model->declared_instructions[i];
        if (!g_str_equal(declared->kind, kind))
            continue;
        if (fits(declared, &instr->tags))
            return true;
        has_declaration = true;
    }
    return (!has_declaration && instr->tags.count == 0) ||
           fail_at(error, ERROR_INPUT, instr->position,
                   "no 'instructions %s[...]' of the bell file allows these annotations", kind);
}

/* herd holds only LISA to `instructions`. The kernel's own loads have tags beyond its lists. */
bool annotations_are_declared(const Program *program, const Pairing *pairing, GError **error)
{
    for (unsigned i = 0; program->vocabulary->annotations && i < program->threads->len; i++) {
        const GPtrArray *instructions = program_thread(program, i)->instructions;
        for (unsigned j = 0; j < instructions->len; j++) {
            const Instr *instr = instructions->pdata[j];
            if (!check_tags(program, pairing, instr, error) ||
                (program->vocabulary == &bell_vocabulary &&
                 !check_form(pairing->model, instr, error)))
                return false;
        }
    }
    return true;
}
