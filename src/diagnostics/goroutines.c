/* The note on the waits of a Go program, whose threads do not wait where its goroutines do. */
#include "analysis/summary/run_length.h"
#include "diagnostics/check.h"
#include "profile/thread_history.h"

/* A thread of Go's runtime that has nothing to run waits in one of these. */
static bool is_idle_function(const char *name)
{
    return g_str_has_prefix(name, "runtime.futex") || g_str_has_prefix(name, "runtime.netpoll");
}

static const char *find_go_module(const struct check_input *input)
{
    const struct snapshot *snapshot = input->snapshot;
    for (frame_id id = {0}; id.index < snapshot->frame_count; id.index++) {
        const struct frame *frame = profile_frame(snapshot->profile, id);
        const struct code_source *module = profile_module(snapshot->profile, frame->module);
        struct binary *binary = module->kind == CODE_FILE && !frame->input_levels
                                    ? binary_set_get(input->binaries, frame->module)
                                    : NULL;
        struct symbol symbol;
        if (binary && binary_find_symbol(binary, binary_address_of_place(binary, frame->place), &symbol) &&
            symbol.linkage_name && is_idle_function(symbol.linkage_name))
            return module->name;
    }
    return NULL;
}

void check_goroutines(const struct check_input *input, struct notes *notes)
{
    uint32_t index;
    const char *module =
        run_find_derived(&input->snapshot->summary, WAIT_TIME_EVENT, &index) ? find_go_module(input) : NULL;
    if (module)
        notes_add(
            notes, "goroutine-waits",
            "%s is a Go program, and only the waits of its threads are recorded. A goroutine's wait for a "
            "lock, a channel, a timer or the network is on no line, or on another goroutine's. For locks and "
            "channels, open Go's own block profile.",
            module);
}
