#include "symbolize/line_resolver.h"

#include "base/compare.h"
#include "binary/addr2line.h"
#include "binary/calls.h"

/* Small enough to share a module among the workers, and to let an urgent job in soon. */
enum { FRAMES_PER_JOB = 1024 };

struct wanted_frame {
    frame_id frame;
    module_id module;
    uint64_t address;
    struct source_location location;
    bool lacks_call;            /* an inferred frame, whose address only says which function it is */
    unsigned call_count;        /* that were found to lead on from such a frame, all on one line */
    struct code_address callee; /* where it led */
};

struct detail_job {
    struct job job;
    struct line_resolver *line_resolver;
    struct binary *binary;
    uint32_t count;
    uint32_t naming_revision; /* of the module, when the job was made */
    struct wanted_frame frames[];
};

/* Go's wrapper jumps to its function, and their calls are sought together. But each has a row of its own, so
 * neither may take a line of the other. */
static bool is_go_wrapper(struct binary *binary, uint64_t address)
{
    struct symbol symbol;
    return binary_find_symbol(binary, address, &symbol) && symbol.linkage_name &&
           g_str_has_suffix(symbol.linkage_name, ".abi0");
}

/* Copies of one call, as in an unrolled loop, have its line although no one of them is the frame's
 * instruction. */
static void locate_inferred(struct binary *binary, struct call_finder *finder, struct wanted_frame *wanted)
{
    uint64_t calls[MOST_LEADING_CALLS];
    const unsigned count =
        call_finder_find(finder, (struct code_address){binary, wanted->address}, wanted->callee, calls);
    if (!count || is_go_wrapper(binary, wanted->address) != is_go_wrapper(binary, calls[0]))
        return;
    const struct source_location location = binary_locate(binary, calls[0]);
    for (unsigned i = 1; i < count; i++)
        if (!source_locations_equal(location, binary_locate(binary, calls[i])))
            return;
    wanted->location = location;
    wanted->call_count = count;
    wanted->address = calls[0];
}

static void locate_frames(struct job *job)
{
    struct detail_job *detail = (struct detail_job *)job;
    struct call_finder *finder = call_finder_new();
    for (uint32_t i = 0; detail->binary && i < detail->count; i++) {
        struct wanted_frame *wanted = &detail->frames[i];
        if (!wanted->lacks_call)
            wanted->location = binary_locate(detail->binary, wanted->address);
        else if (wanted->callee.binary || wanted->callee.address)
            locate_inferred(detail->binary, finder, wanted);
    }
    call_finder_free(finder);
}

/* The call may be in a cold part of the function, which has a symbol of its own. */
static void place_inferred(struct symbolizer *symbolizer, struct binary *binary,
                           const struct wanted_frame *wanted)
{
    struct frame_address *at = &symbolizer->symbols->address_of_frame[wanted->frame.index];
    struct symbol symbol;
    if (!wanted->call_count || !binary_find_symbol(binary, wanted->address, &symbol))
        return;
    at->is_unplaced = wanted->call_count > 1;
    at->address = wanted->address;
    at->symbol_start = symbol.range.start;
}

static void record_levels(struct symbolizer *symbolizer, const struct wanted_frame *wanted,
                          struct inline_level *levels)
{
    const uint32_t count = MIN(wanted->location.count, MAX_INLINE_LEVELS);
    for (uint32_t i = 0; i < count; i++) {
        const struct source_level *level = &wanted->location.levels[i];
        levels[i] = (struct inline_level){.file = level->file, .line = level->line};
        if (i > 0 && level->label)
            levels[i].function =
                named_functions_add_label(&symbolizer->functions, wanted->module, level->label);
        else if (i > 0)
            levels[i].function =
                named_functions_add(&symbolizer->functions, wanted->module, level->linkage_name,
                                    level->literal_name ? FORM_LITERAL : FORM_LINKAGE, NULL);
    }
    frame_symbols_set_levels(symbolizer->symbols, wanted->frame, levels, count);
}

static void record_frames(struct job *job, bool has_run)
{
    g_autofree struct detail_job *detail = (struct detail_job *)job;
    g_autofree struct inline_level *levels = g_new(struct inline_level, MAX_INLINE_LEVELS);
    detail->line_resolver->frames_awaited -= detail->count;
    struct symbolizer *symbolizer = detail->line_resolver->symbolizer;
    const bool is_stale =
        symbolizer_naming_revision(symbolizer, detail->frames->module) != detail->naming_revision;
    for (uint32_t i = 0; is_stale && i < detail->count; i++)
        g_array_append_val(symbolizer->symbols->wanted, detail->frames[i].frame);
    for (uint32_t i = 0; has_run && !is_stale && i < detail->count; i++) {
        place_inferred(detail->line_resolver->symbolizer, detail->binary, &detail->frames[i]);
        record_levels(detail->line_resolver->symbolizer, &detail->frames[i], levels);
    }
}

static int compare_wanted(const void *left_frame, const void *right_frame)
{
    const struct wanted_frame *left = left_frame;
    const struct wanted_frame *right = right_frame;
    int order = COMPARE(left->module.index, right->module.index);
    /* Inferred frames go into the same jobs, since a job decodes each function that they call only once. */
    order = order ? order : COMPARE(right->lacks_call, left->lacks_call);
    return order ? order : COMPARE(left->address, right->address);
}

static struct wanted_frame describe_wanted(struct symbolizer *symbolizer, frame_id id)
{
    const struct frame_symbols *symbols = symbolizer->symbols;
    const struct frame_address *at = &symbols->address_of_frame[id.index];
    const struct frame *frame = profile_frame(symbols->profile, id);
    struct wanted_frame wanted = {id, frame->module, at->address,
                                  .lacks_call =
                                      at->is_unplaced && frame->inferred_place == INFERRED_IN_FUNCTION};
    /* A saved profile's frames have none: their calls have been sought. */
    const frame_id callee = {wanted.lacks_call ? key_map_get(&symbolizer->callees, id.index)
                                               : KEY_MAP_ABSENT};
    if (callee.index != KEY_MAP_ABSENT) {
        wanted.callee = (struct code_address){
            binary_set_get(symbolizer->binaries, profile_frame(symbols->profile, callee)->module),
            symbols->address_of_frame[callee.index].address};
    }
    return wanted;
}

static GArray *take_wanted(struct symbolizer *symbolizer)
{
    struct frame_symbols *symbols = symbolizer->symbols;
    GArray *ready = g_array_new(FALSE, FALSE, sizeof(struct wanted_frame));
    guint left = 0;
    for (guint i = 0; i < symbols->wanted->len; i++) {
        const frame_id id = g_array_index(symbols->wanted, frame_id, i);
        if (symbolizer_has_named(symbolizer, id))
            g_array_append_vals(ready, (struct wanted_frame[]){describe_wanted(symbolizer, id)}, 1);
        else
            g_array_index(symbols->wanted, frame_id, left++) = id;
    }
    g_array_set_size(symbols->wanted, left);
    g_array_sort(ready, compare_wanted);
    return ready;
}

void line_resolver_dispatch(struct line_resolver *line_resolver)
{
    struct symbolizer *symbolizer = line_resolver->symbolizer;
    g_autoptr(GArray) ready = take_wanted(symbolizer);
    const struct wanted_frame *frames = (const struct wanted_frame *)ready->data;
    for (uint32_t first = 0, count; first < ready->len; first += count) {
        count = 1;
        while (count < FRAMES_PER_JOB && first + count < ready->len &&
               frames[first + count].module.index == frames[first].module.index)
            count++;
        struct detail_job *job = g_malloc(sizeof *job + count * sizeof *frames);
        *job = (struct detail_job){{locate_frames, record_frames},
                                   line_resolver,
                                   binary_set_get(symbolizer->binaries, frames[first].module),
                                   count,
                                   symbolizer_naming_revision(symbolizer, frames[first].module)};
        memcpy(job->frames, &frames[first], count * sizeof *frames);
        line_resolver->frames_awaited += count;
        worker_pool_submit(symbolizer->workers, &job->job, ready->len <= FRAMES_PER_JOB ? AT_ONCE : IN_TURN);
    }
}
