#include "comparison/unlike_sides.h"

/* Code without a symbol is named by its address, which a new build may give to other code. */
static void note_nameless_code(const struct frame_symbols *symbols, const struct compared_module *modules,
                               struct notes *notes)
{
    g_autofree uint8_t *sides = g_new0(uint8_t, (size_t)tuple_table_count(&symbols->functions) + 1);
    for (frame_id id = {0}; id.index < symbols->frame_count; id.index++) {
        const struct frame *frame = profile_frame(symbols->profile, id);
        const struct code_source *source = profile_module(symbols->profile, frame->module);
        const struct compared_module *module = &modules[frame->module.index];
        if (frame->input_levels || symbols->address_of_frame[id.index].has_symbol ||
            source->kind != CODE_FILE || !source->build_id.size ||
            (!module_is_rebuilt(module) && module->sides != RAN_IN_NEW))
            continue;
        if ((sides[symbols->function_of_frame[id.index].index] |= module->sides) != RAN_IN_BOTH)
            continue;
        notes_add(
            notes, "ambiguous-functions",
            "The two builds of %s have code without symbols, which is matched by its address and may be "
            "other code. Compare builds that are not stripped, or give --debug-dir.",
            source->name);
        return;
    }
}

static void note_missing_callers(const struct snapshot *snapshot, struct notes *notes)
{
    uint8_t sides = 0;
    for (uint32_t i = 0; i < snapshot->sample_count && sides != RAN_IN_BOTH; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        if (store_stack(snapshot->store, sample->stack)->length > 1)
            sides |= store_context(snapshot->store, sample->context)->flags & CONTEXT_BASE ? RAN_IN_BASE
                                                                                           : RAN_IN_NEW;
    }
    if (sides && sides != RAN_IN_BOTH && summary_has_samples(&snapshot->summary, SIDE_NEW))
        notes_add(notes, "unlike-stacks",
                  "Only the %s side has call chains, so callers look %s, and only Self can be compared. "
                  "Record both the same way.",
                  sides == RAN_IN_NEW ? "new" : "old", sides == RAN_IN_NEW ? "new" : "gone");
}

void unlike_sides_note(const struct frame_symbols *symbols, const struct snapshot *snapshot,
                       const struct compared_module *modules, struct notes *notes)
{
    note_nameless_code(symbols, modules, notes);
    note_missing_callers(snapshot, notes);
}
