#include "symbolize/line_resolver.h"

#include "base/radix_sort.h"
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
    struct call_finder *finder;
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
    for (uint32_t i = 0; detail->binary && i < detail->count; i++) {
        struct wanted_frame *wanted = &detail->frames[i];
        if (!wanted->lacks_call)
            wanted->location = binary_locate(detail->binary, wanted->address);
        else if (wanted->callee.binary || wanted->callee.address)
            locate_inferred(detail->binary, detail->finder, wanted);
    }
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
        place_inferred(symbolizer, detail->binary, &detail->frames[i]);
        /* Neighbouring addresses are mostly on one line. */
        const struct wanted_frame *wanted = &detail->frames[i];
        if (!i || !source_locations_equal(wanted[-1].location, wanted->location) ||
            !frame_symbols_copy_levels(symbolizer->symbols, wanted->frame, wanted[-1].frame))
            record_levels(symbolizer, wanted, levels);
    }
}

/* A saved profile's inferred frames have their calls already. */
static bool lacks_call(const struct frame_symbols *symbols, frame_id id)
{
    return symbols->address_of_frame[id.index].is_unplaced &&
           profile_frame(symbols->profile, id)->inferred_place == INFERRED_IN_FUNCTION;
}

static struct wanted_frame describe_wanted(struct symbolizer *symbolizer, frame_id id)
{
    const struct frame_symbols *symbols = symbolizer->symbols;
    const struct frame_address *at = &symbols->address_of_frame[id.index];
    const struct frame *frame = profile_frame(symbols->profile, id);
    struct wanted_frame wanted = {id, frame->module, at->address, .lacks_call = lacks_call(symbols, id)};
    const frame_id callee = {wanted.lacks_call ? key_map_get(&symbolizer->callees, id.index)
                                               : KEY_MAP_ABSENT};
    if (callee.index != KEY_MAP_ABSENT) {
        wanted.callee = (struct code_address){
            binary_set_get(symbolizer->binaries, profile_frame(symbols->profile, callee)->module),
            symbols->address_of_frame[callee.index].address};
    }
    return wanted;
}

/* The order is by module, with the frames that lack a call first, and then by address. A job takes frames
 * whose keys differ only in the address. The order only serves speed, so the address may lose bits. */
enum { ADDRESS_BITS = 31 };

static uint64_t order_key(const struct frame_symbols *symbols, frame_id id)
{
    const uint64_t kind = 2ULL * profile_frame(symbols->profile, id)->module.index + !lacks_call(symbols, id);
    return kind << ADDRESS_BITS | (symbols->address_of_frame[id.index].address & ((1U << ADDRESS_BITS) - 1));
}

/* Returns how many of the frames it has moved to `ready`. */
static uint32_t take_wanted(struct symbolizer *symbolizer, struct keyed_value *ready)
{
    struct frame_symbols *symbols = symbolizer->symbols;
    uint32_t count = 0;
    guint left = 0;
    for (guint i = 0; i < symbols->wanted->len; i++) {
        const frame_id id = g_array_index(symbols->wanted, frame_id, i);
        if (symbolizer_has_named(symbolizer, id))
            ready[count++] = (struct keyed_value){order_key(symbols, id), id.index};
        else
            g_array_index(symbols->wanted, frame_id, left++) = id;
    }
    g_array_set_size(symbols->wanted, left);
    radix_sort(ready, count);
    return count;
}

/* Frames that lack a call stay in one job, because several would only take turns with the call finder. */
static uint32_t count_job_frames(const struct frame_symbols *symbols, const struct keyed_value *ready,
                                 uint32_t left)
{
    const uint32_t most = lacks_call(symbols, (frame_id){ready->value}) ? left : MIN(left, FRAMES_PER_JOB);
    uint32_t count = 1;
    while (count < most && ready[count].key >> ADDRESS_BITS == ready->key >> ADDRESS_BITS)
        count++;
    return count;
}

static struct detail_job *detail_job_new(struct line_resolver *line_resolver, const struct keyed_value *ready,
                                         uint32_t count)
{
    struct symbolizer *symbolizer = line_resolver->symbolizer;
    const module_id module = profile_frame(symbolizer->symbols->profile, (frame_id){ready->value})->module;
    if (!line_resolver->finder)
        line_resolver->finder = call_finder_new();
    struct detail_job *job = g_malloc(sizeof *job + count * sizeof *job->frames);
    *job = (struct detail_job){
        {locate_frames, record_frames}, line_resolver, binary_set_get(symbolizer->binaries, module),
        line_resolver->finder,          count,         symbolizer_naming_revision(symbolizer, module)};
    for (uint32_t i = 0; i < count; i++)
        job->frames[i] = describe_wanted(symbolizer, (frame_id){ready[i].value});
    return job;
}

void line_resolver_dispatch(struct line_resolver *line_resolver)
{
    struct symbolizer *symbolizer = line_resolver->symbolizer;
    g_autofree struct keyed_value *ready = g_new(struct keyed_value, symbolizer->symbols->wanted->len);
    const uint32_t total = take_wanted(symbolizer, ready);
    for (uint32_t first = 0, count; first < total; first += count) {
        count = count_job_frames(symbolizer->symbols, ready + first, total - first);
        struct detail_job *job = detail_job_new(line_resolver, ready + first, count);
        line_resolver->frames_awaited += count;
        worker_pool_submit(symbolizer->workers, &job->job, total <= FRAMES_PER_JOB ? AT_ONCE : IN_TURN);
    }
}

void line_resolver_deinit(struct line_resolver *line_resolver)
{
    g_clear_pointer(&line_resolver->finder, call_finder_free);
}
