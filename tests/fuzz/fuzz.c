#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

/* A few kilobytes of zstd can hold millions of samples, which would only slow the search. */
enum { MOST_SAMPLES = 10000 };

static bool stop_when_large(void *listener G_GNUC_UNUSED, struct builder *builder)
{
    return builder->store->samples.count < MOST_SAMPLES;
}

static void check_stack(const struct profile *profile, const struct sequence *stack, bool is_history)
{
    const uint32_t depth = is_history ? stack->length / 2 : stack->length;
    g_assert(depth > 0 && depth <= MAX_STACK_FRAMES);
    for (uint32_t i = 0; i < stack->length; i++)
        g_assert(stack->values[i] < tuple_table_count(i < depth ? &profile->frames : &profile->branch_marks));
}

static bool check_label(void *data G_GNUC_UNUSED, const struct label *label)
{
    g_assert(!label->is_number || g_ascii_isdigit(label->value[label->value[0] == '-']));
    g_assert(label->key);
    return true;
}

/* Every id is in its table, and each event's totals are the sums of its samples. */
static void check_profile(const struct builder *builder)
{
    const struct summary *summary = &builder->summary;
    g_autofree struct tally *sums = g_new0(struct tally, (size_t)SIDES * summary->events->len);
    for (uint32_t i = 0; i < builder->store->samples.count; i++) {
        const struct sample *sample = store_sample(builder->store, i);
        const struct context *context = store_context(builder->store, sample->context);
        g_assert(context->event.index < summary->events->len);
        check_stack(&builder->profile, store_stack(builder->store, sample->stack),
                    context->flags & CONTEXT_HISTORY);
        const uint64_t scale =
            power_of_ten(summary_event(summary, context->event)->decimals - context->decimals);
        label_set_visit(&builder->labels, context->labels, check_label, NULL);
        if (context->flags & CONTEXT_HISTORY)
            continue;
        const struct tally tally = {context_sample_count(context), sample->weight * scale};
        const enum side side = context->flags & CONTEXT_BASE ? SIDE_BASE : SIDE_NEW;
        const struct event *event = summary_event(summary, context->event);
        tally_add(&sums[SIDES * context->event.index + side], tally);
        if (event->is_in_sum)
            tally_add(&sums[SIDES * event->sum_event.index + side], tally);
    }
    for (uint32_t i = 0; i < SIDES * summary->events->len; i++) {
        const struct event *event = summary_event(summary, (event_id){i / SIDES});
        g_assert(event->totals[i % SIDES].samples == sums[i].samples);
        g_assert(event->totals[i % SIDES].weight == sums[i].weight || event->unusable_reason);
    }
}

static int file_holding(const uint8_t *bytes, size_t size)
{
    const int descriptor = memfd_create("input", MFD_CLOEXEC);
    if (descriptor < 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        g_error("the input cannot be stored");
    return descriptor;
}

void fuzz_reader(fuzzed_reader *reader, const uint8_t *bytes, size_t size)
{
    /* The paths and build ids in an input must lead to no file and no server. */
    static const struct binary_settings settings = {.symfs = "/dev/null"};
    g_unsetenv("DEBUGINFOD_URLS");

    struct builder builder;
    builder_init(&builder);
    builder.checkpoint = stop_when_large;
    builder_begin_input(&builder, "input", SIDE_NEW);
    const struct importer importer = {&builder, binary_set_new(&builder.profile, &settings),
                                      .wants_history = true};
    struct byte_stream stream;
    byte_stream_init(&stream, &importer, file_holding(bytes, size));

    g_autoptr(GError) error = NULL;
    const bool imported = reader(&importer, &stream, &error);
    g_assert(imported == !error);
    builder_finish(&builder);
    if (imported)
        check_profile(&builder);

    close(stream.descriptor);
    byte_stream_deinit(&stream);
    binary_set_free(importer.binaries);
    builder_deinit(&builder);
}

static fuzzed_json_reader *json_reader;

static bool read_json(const struct importer *importer, struct byte_stream *stream, GError **error)
{
    struct json_document document;
    const bool imported =
        json_document_read(&document, stream, error) && json_reader(importer->builder, document.nodes, error);
    json_document_deinit(&document);
    return imported;
}

void fuzz_json_reader(fuzzed_json_reader *reader, const uint8_t *bytes, size_t size)
{
    json_reader = reader;
    fuzz_reader(read_json, bytes, size);
}
