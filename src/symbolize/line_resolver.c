#include "symbolize/line_resolver.h"

#include "base/compare.h"
#include "binary/addr2line.h"

/* Small enough to share a module among the workers, and to let an urgent job in soon. */
enum { FRAMES_PER_JOB = 1024 };

struct wanted_frame {
    frame_id frame;
    module_id module;
    uint64_t address;
    struct source_location location;
};

struct detail_job {
    struct job job;
    struct line_resolver *line_resolver;
    struct binary *binary;
    uint32_t count;
    struct wanted_frame frames[];
};

static void locate_frames(struct job *job)
{
    struct detail_job *detail = (struct detail_job *)job;
    for (uint32_t i = 0; detail->binary && i < detail->count; i++)
        detail->frames[i].location = binary_locate(detail->binary, detail->frames[i].address);
}

static void record_levels(struct symbolizer *symbolizer, const struct wanted_frame *wanted,
                          struct inline_level *levels)
{
    const uint32_t count = MIN(wanted->location.count, MAX_INLINE_LEVELS);
    for (uint32_t i = 0; i < count; i++) {
        const struct source_level *level = &wanted->location.levels[i];
        levels[i] = (struct inline_level){.file = level->file, .line = level->line};
        if (i > 0)
            levels[i].function = symbolizer_function(symbolizer, wanted->module, level->linkage_name,
                                                     level->literal_name ? FORM_LITERAL : FORM_LINKAGE, NULL);
    }
    frame_symbols_set_levels(symbolizer->symbols, wanted->frame, levels, count);
}

static void record_frames(struct job *job, bool has_run)
{
    g_autofree struct detail_job *detail = (struct detail_job *)job;
    g_autofree struct inline_level *levels = g_new(struct inline_level, MAX_INLINE_LEVELS);
    detail->line_resolver->frames_awaited -= detail->count;
    for (uint32_t i = 0; has_run && i < detail->count; i++)
        record_levels(detail->line_resolver->symbolizer, &detail->frames[i], levels);
}

static int compare_wanted(const void *left_frame, const void *right_frame)
{
    const struct wanted_frame *left = left_frame;
    const struct wanted_frame *right = right_frame;
    const int order = COMPARE(left->module.index, right->module.index);
    return order ? order : COMPARE(left->address, right->address);
}

static GArray *take_wanted(struct symbolizer *symbolizer)
{
    struct frame_symbols *symbols = symbolizer->symbols;
    GArray *ready = g_array_new(FALSE, FALSE, sizeof(struct wanted_frame));
    guint left = 0;
    for (guint i = 0; i < symbols->wanted->len; i++) {
        const frame_id id = g_array_index(symbols->wanted, frame_id, i);
        const struct wanted_frame wanted = {id, profile_frame(symbols->profile, id)->module,
                                            .address = symbols->address_of_frame[id.index].address};
        if (symbolizer_has_named(symbolizer, id))
            g_array_append_val(ready, wanted);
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
                                   count};
        memcpy(job->frames, &frames[first], count * sizeof *frames);
        line_resolver->frames_awaited += count;
        worker_pool_submit(symbolizer->workers, &job->job, ready->len <= FRAMES_PER_JOB ? AT_ONCE : IN_TURN);
    }
}
