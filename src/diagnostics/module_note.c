#include "diagnostics/module_note.h"

#include "base/compare.h"

enum { MOST_NAMED_MODULES = 3 };

static int compare_blames(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    return COMPARE(((const struct module_blame *)right)->samples,
                   ((const struct module_blame *)left)->samples);
}

void module_note_add(const struct check_input *input, struct notes *notes, const struct fault_text *text,
                     struct module_blame *blames, uint64_t samples)
{
    const struct snapshot *snapshot = input->snapshot;
    const double share = sample_counts_share(input->counts, samples);
    if (share < LEAST_NOTED_SHARE)
        return;
    for (uint32_t i = 0; i < snapshot->module_count; i++)
        blames[i].module.index = i;
    g_qsort_with_data(blames, (int)snapshot->module_count, sizeof *blames, compare_blames, NULL);
    g_autoptr(GString) culprits = g_string_new(NULL);
    /* Each saved profile has modules of its own, which would be named once for each. */
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < snapshot->module_count && blames[i].samples; i++) {
        const char *cause = blames[i].cause;
        const char *culprit = cause ? cause : profile_module(snapshot->profile, blames[i].module)->name;
        if (g_hash_table_add(named, (void *)culprit) && g_hash_table_size(named) <= MOST_NAMED_MODULES)
            g_string_append_printf(culprits, "%s%s", i ? cause ? "; " : ", " : "", culprit);
    }
    const uint32_t count = g_hash_table_size(named);
    if (count > MOST_NAMED_MODULES)
        g_string_append_printf(culprits, "; and %u more", count - MOST_NAMED_MODULES);
    notes_add(notes, text->kind, "%.1f%% of samples %s: %s. %s", 100 * share, text->effect, culprits->str,
              text->remedy);
}

/* By stack id. The caller frees it. */
static uint64_t *count_by_stack(const struct snapshot *snapshot)
{
    g_autofree struct sample_count *of_context = sample_counts_of_contexts(snapshot);
    uint64_t *of_stack = g_new0(uint64_t, snapshot->stack_count);
    for (uint32_t i = 0; i < snapshot->sample_count; i++) {
        const struct sample *sample = store_sample(snapshot->store, i);
        of_stack[sample->stack.index] += of_context[sample->context.index].samples;
    }
    return of_stack;
}

uint64_t module_note_count_stacks(const struct check_input *input, const bool *is_marked,
                                  struct module_blame *blames)
{
    if (!memchr(is_marked, true, input->snapshot->frame_count))
        return 0;
    g_autofree uint64_t *of_stack = count_by_stack(input->snapshot);
    uint64_t total = 0;
    for (stack_id id = {0}; id.index < input->snapshot->stack_count; id.index++) {
        const uint64_t samples = of_stack[id.index];
        const struct sequence *stack = samples ? store_stack(input->snapshot->store, id) : NULL;
        for (uint32_t i = 0; stack && i < stack->length; i++) {
            if (!is_marked[stack->values[i]])
                continue;
            blames[profile_frame(input->snapshot->profile, (frame_id){stack->values[i]})->module.index]
                .samples += samples;
            total += samples;
            break;
        }
    }
    return total;
}
