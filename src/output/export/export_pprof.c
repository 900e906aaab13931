#include "output/export/export.h"

#include "base/containers/key_map.h"
#include "base/text.h"

#include <libdeflate.h>
#include <pprof.pb-c.h>

enum { COMPRESSION_LEVEL = 6 };

BEGIN_INTERNED_KEY
struct tagging_key {
    const char *comm;
    int32_t pid;
    int32_t tid;
    uint64_t label_set;
};
END_INTERNED_KEY

/* pprof has no threads, so a sample's thread becomes labels beside its own. */
struct tagging {
    struct tagging_key key;
    Pprof__Label **labels;
    uint32_t count;
    uint32_t index;
};

struct pprof_writer {
    const struct export_job *job;
    struct frame_symbols *symbols;
    struct stack_view stack_view;
    struct arena arena;
    struct string_pool strings;
    GPtrArray *samples;
    GPtrArray *mappings;
    GPtrArray *locations;
    GPtrArray *functions;
    struct key_map mapping_of_module;
    struct key_map function_of_pair; /* of function and file, and whether it is inferred */
    struct key_map record_of_pair;   /* of stack and tagging */
    struct key_map record_of_stack;  /* the first */
    struct sequence_table sites_of_location;
    struct tuple_table taggings;
    bool *is_kept; /* by stack id */
    size_t measure_count;
    bool has_inferred;
    GArray *sites;     /* of the location at hand */
    GPtrArray *labels; /* of the tagging at hand */
};

static int64_t add_text(struct pprof_writer *writer, const char *text)
{
    g_autofree char *printable = text_printable(text ? text : "");
    return string_pool_number(&writer->strings, printable, strlen(printable));
}

/* Each module gets a range of its own, in which an address is the module's own plus the start. */
static const Pprof__Mapping *add_mapping(struct pprof_writer *writer, module_id module)
{
    const uint32_t index = key_map_number(&writer->mapping_of_module, module.index);
    if (index == writer->mappings->len) {
        const struct code_source *source = profile_module(writer->symbols->profile, module);
        char build_id[BUILD_ID_TEXT_SIZE];
        Pprof__Mapping mapping = PPROF__MAPPING__INIT;
        mapping.id = index + 1;
        mapping.start = mapping.id << 40;
        mapping.end = (mapping.id + 1) << 40;
        mapping.path_text = add_text(writer, source->kind == CODE_FILE ? source->path : source->name);
        mapping.build_id_text = add_text(writer, build_id_format(&source->build_id, build_id));
        mapping.has_functions = mapping.has_files = mapping.has_lines = mapping.has_inline_frames = true;
        g_ptr_array_add(writer->mappings, arena_copy(&writer->arena, &mapping, sizeof mapping));
    }
    return g_ptr_array_index(writer->mappings, index);
}

/* pprof takes the first mapping for the program, and names the profile after it. */
static void add_main_mapping(struct pprof_writer *writer, const struct export_chains *all)
{
    const struct selection *selection = writer->job->selection;
    g_autofree uint64_t *weights = g_new0(uint64_t, selection->snapshot->module_count);
    module_id heaviest = UNKNOWN_MODULE;
    for (uint32_t i = 0; i < all->cursor_count; i++) {
        const struct weighted_stack *stack = &selection->stacks[all->cursors[i].stack];
        const module_id module = profile_frame(writer->symbols->profile, stack->frames[0])->module;
        if (module.index != UNKNOWN_MODULE.index &&
            !module_is_kernel(profile_module(writer->symbols->profile, module)))
            weights[module.index] += stack->weight;
        if (weights[module.index] > weights[heaviest.index])
            heaviest = module;
    }
    if (weights[heaviest.index])
        add_mapping(writer, heaviest);
}

static Pprof__Line *add_line(struct pprof_writer *writer, const struct site *site)
{
    const struct code_line *place =
        frame_symbols_own_line(writer->symbols, (site_id){(uint32_t)(site - writer->symbols->sites)});
    const int64_t file = add_text(writer, place->file);
    const bool is_inferred = frame_symbols_is_inferred(writer->symbols, site->frame);
    const uint32_t index = key_map_number(&writer->function_of_pair,
                                          (uint64_t)(file << 1 | is_inferred) << 32 | site->function.index);
    if (index == writer->functions->len) {
        Pprof__Function function = PPROF__FUNCTION__INIT;
        function.id = index + 1;
        const char *name = frame_symbols_function(writer->symbols, site->function)->name;
        function.name_text = add_text(writer, name);
        /* pprof sums functions by name, so a mark in the system name leaves its numbers alone. */
        g_autofree char *marked = is_inferred ? g_strconcat(name, " (inferred)", NULL) : NULL;
        function.linkage_name_text = add_text(writer, marked);
        writer->has_inferred |= is_inferred;
        function.file_text = file;
        g_ptr_array_add(writer->functions, arena_copy(&writer->arena, &function, sizeof function));
    }
    Pprof__Line line = PPROF__LINE__INIT;
    line.function_id = index + 1;
    line.number = place->number;
    return arena_copy(&writer->arena, &line, sizeof line);
}

/* The sites are of one frame, innermost first. */
static uint64_t add_location(struct pprof_writer *writer, const uint32_t *sites, uint32_t count)
{
    const uint32_t index = sequence_table_intern(&writer->sites_of_location, sites, count);
    if (index == writer->locations->len) {
        const struct frame *frame =
            profile_frame(writer->symbols->profile, writer->symbols->sites[sites[0]].frame);
        const Pprof__Mapping *mapping = add_mapping(writer, frame->module);
        Pprof__Location location = PPROF__LOCATION__INIT;
        location.id = index + 1;
        location.mapping_id = mapping->id;
        location.address = mapping->start + frame->place % (mapping->end - mapping->start);
        location.lines = ARENA_NEW(&writer->arena, Pprof__Line *, count);
        for (; location.n_lines < count; location.n_lines++)
            location.lines[location.n_lines] =
                add_line(writer, &writer->symbols->sites[sites[location.n_lines]]);
        g_ptr_array_add(writer->locations, arena_copy(&writer->arena, &location, sizeof location));
    }
    return index + 1;
}

/* Takes all the shown levels of the frame that `position` is in, and leaves it at the next frame. */
static bool take_frame(struct pprof_writer *writer, const struct weighted_stack *stack,
                       struct stack_position *position, GArray *sites)
{
    const struct stack_view *stack_view = &writer->stack_view;
    const uint16_t frame = position->frame;
    bool has_more = true;
    g_array_set_size(sites, 0);
    for (struct stack_position inner = *position;
         !stack_view->inline_frames && stack_view_enter_inline(stack_view, stack, &inner);) {
        const site_id site = stack_view_site(stack_view, stack, inner);
        g_array_prepend_val(sites, site);
    }
    for (; has_more && position->frame == frame;
         has_more = stack_view_next(stack_view, stack, TOWARD_CALLERS, position)) {
        const site_id site = stack_view_site(stack_view, stack, *position);
        g_array_append_val(sites, site);
    }
    return has_more;
}

static void set_locations(struct pprof_writer *writer, const struct weighted_stack *stack,
                          Pprof__Sample *sample)
{
    sample->location_ids = ARENA_NEW(&writer->arena, uint64_t, stack->depth);
    struct stack_position position;
    for (bool has_more = stack_view_first(&writer->stack_view, stack, TOWARD_CALLERS, &position); has_more;) {
        has_more = take_frame(writer, stack, &position, writer->sites);
        sample->location_ids[sample->n_location_ids++] =
            add_location(writer, (const uint32_t *)writer->sites->data, writer->sites->len);
    }
}

/* A number is written as one if at most a unit follows it. pprof would take a bare 0 for no label. */
static bool add_label(void *data, const struct label *label)
{
    struct pprof_writer *writer = data;
    Pprof__Label stored = PPROF__LABEL__INIT;
    stored.key_text = add_text(writer, label->key);
    char *rest;
    const int64_t number = g_ascii_strtoll(label->value, &rest, 10);
    const bool has_unit = rest[0] == ' ' && g_ascii_isalpha(rest[1]);
    if (label->is_number && number != INT64_MAX && (has_unit || (number && !rest[0]))) {
        stored.number = number;
        stored.unit_text = add_text(writer, rest + has_unit);
    } else {
        stored.value_text = add_text(writer, label->value);
    }
    g_ptr_array_add(writer->labels, arena_copy(&writer->arena, &stored, sizeof stored));
    return true;
}

/* Unless the sample has that label already, as one that was read from pprof may. */
static void add_thread_label(struct pprof_writer *writer, const struct label *label)
{
    const int64_t key = add_text(writer, label->key);
    for (guint i = 0; i < writer->labels->len; i++)
        if (((const Pprof__Label *)writer->labels->pdata[i])->key_text == key)
            return;
    add_label(writer, label);
}

static void add_id_label(struct pprof_writer *writer, const char *key, int32_t id)
{
    char text[sizeof "-2147483648"];
    g_snprintf(text, sizeof text, "%d", id);
    if (id != UNKNOWN_NUMBER)
        add_thread_label(writer, &(struct label){key, text, true});
}

static const struct tagging *find_tagging(struct pprof_writer *writer, const struct context *context)
{
    const struct tagging_key key = {context->comm, context->pid, context->tid, context->labels.index};
    bool is_new;
    const uint32_t index = tuple_table_intern(&writer->taggings, &key, &is_new);
    struct tagging *tagging = tuple_table_at(&writer->taggings, index);
    if (!is_new)
        return tagging;
    g_ptr_array_set_size(writer->labels, 0);
    label_set_visit(writer->job->selection->snapshot->labels, context->labels, add_label, writer);
    if (context->comm)
        add_thread_label(writer, &(struct label){"thread_name", context->comm, false});
    add_id_label(writer, "thread_id", context->tid);
    add_id_label(writer, "process_id", context->pid);
    tagging->index = index;
    tagging->count = writer->labels->len;
    if (tagging->count)
        tagging->labels = arena_copy(&writer->arena, writer->labels->pdata, tagging->count * sizeof(void *));
    return tagging;
}

/* Records of one stack share their list of locations. */
static Pprof__Sample *new_record(struct pprof_writer *writer, const struct weighted_stack *stack,
                                 const struct tagging *tagging)
{
    Pprof__Sample record = PPROF__SAMPLE__INIT;
    const uint32_t earlier = key_map_get(&writer->record_of_stack, stack->id.index);
    if (earlier == KEY_MAP_ABSENT) {
        key_map_set(&writer->record_of_stack, stack->id.index, writer->samples->len);
        set_locations(writer, stack, &record);
    } else {
        record = *(const Pprof__Sample *)writer->samples->pdata[earlier];
    }
    record.n_labels = tagging->count;
    record.labels = tagging->labels;
    record.n_values = writer->measure_count;
    record.values = ARENA_NEW(&writer->arena, int64_t, writer->measure_count);
    return arena_copy(&writer->arena, &record, sizeof record);
}

/* There is one record for each stack, thread and set of labels. */
static void add_sample(void *data, const struct selected_sample *sample)
{
    struct pprof_writer *writer = data;
    if (!writer->is_kept[sample->stack->id.index])
        return;
    const struct tagging *tagging = find_tagging(writer, sample->context);
    const uint32_t index =
        key_map_number(&writer->record_of_pair, (uint64_t)sample->stack->id.index << 32 | tagging->index);
    if (index == writer->samples->len)
        g_ptr_array_add(writer->samples, new_record(writer, sample->stack, tagging));
    int64_t *values = ((Pprof__Sample *)writer->samples->pdata[index])->values;
    values[writer->measure_count - 1] += (int64_t)sample->tally.weight;
    if (writer->measure_count > 1)
        values[0] += (int64_t)sample->tally.samples;
}

static void write_gzipped(FILE *out, const Pprof__Profile *profile)
{
    const size_t size = pprof__profile__get_packed_size(profile);
    g_autofree uint8_t *packed = g_malloc(size);
    pprof__profile__pack(profile, packed);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor)
        g_error("out of memory");
    const size_t room = libdeflate_gzip_compress_bound(compressor, size);
    g_autofree uint8_t *compressed = g_malloc(room);
    fwrite(compressed, 1, libdeflate_gzip_compress(compressor, packed, size, compressed, room), out);
    libdeflate_free_compressor(compressor);
}

/* A count of samples, unless the weight is that count already, and then the event's weight. pprof has only
 * whole numbers, so fractions are written as a smaller unit. */
static void add_measures(struct pprof_writer *writer, Pprof__Profile *profile)
{
    const struct selection *selection = writer->job->selection;
    const struct event *event = summary_event(&selection->snapshot->summary, selection->event);
    g_autofree char *unit = selection->scale.decimals
                                ? g_strdup_printf("1e-%u %s", selection->scale.decimals, event->unit_name)
                                : g_strdup(event->unit_name);
    Pprof__Measure measures[] = {PPROF__MEASURE__INIT, PPROF__MEASURE__INIT};
    measures[0].name_text = add_text(writer, "samples");
    measures[0].unit_text = add_text(writer, "count");
    const bool is_count = event->is_presummed || (g_str_equal(event->name, "samples") &&
                                                  selection->scale.whole[SIDE_NEW].samples ==
                                                      selection->scale.whole[SIDE_NEW].weight);
    measures[1].name_text =
        add_text(writer, !is_count && g_str_equal(event->name, "samples") ? "events" : event->name);
    measures[1].unit_text = add_text(writer, unit);
    profile->n_measures = writer->measure_count = is_count ? 1 : 2;
    profile->measures = ARENA_NEW(&writer->arena, Pprof__Measure *, 2);
    for (size_t i = 0; i < profile->n_measures; i++)
        profile->measures[i] =
            arena_copy(&writer->arena, &measures[i + 2 - profile->n_measures], sizeof *measures);
    profile->default_measure_text =
        profile->measures[writer->job->values == VALUE_COUNT ? 0 : profile->n_measures - 1]->name_text;
    profile->duration_nanoseconds = (int64_t)summary_duration(&selection->snapshot->summary);
}

static void add_tables(struct pprof_writer *writer, Pprof__Profile *profile)
{
    if (writer->has_inferred) {
        const int64_t comment = add_text(writer, "Frames whose system name ends in (inferred) were not "
                                                 "recorded, but a call instruction proves them.");
        profile->n_comment_texts = 1;
        profile->comment_texts = arena_copy(&writer->arena, &comment, sizeof comment);
    }
    profile->n_samples = writer->samples->len;
    profile->samples = (Pprof__Sample **)writer->samples->pdata;
    profile->n_mappings = writer->mappings->len;
    profile->mappings = (Pprof__Mapping **)writer->mappings->pdata;
    profile->n_locations = writer->locations->len;
    profile->locations = (Pprof__Location **)writer->locations->pdata;
    profile->n_functions = writer->functions->len;
    profile->functions = (Pprof__Function **)writer->functions->pdata;
    profile->n_strings = writer->strings.strings.count;
    profile->strings = ARENA_NEW(&writer->arena, ProtobufCBinaryData, profile->n_strings);
    for (uint32_t i = 0; i < profile->n_strings; i++)
        profile->strings[i] = (ProtobufCBinaryData){strlen(string_pool_at(&writer->strings, i)),
                                                    (uint8_t *)string_pool_at(&writer->strings, i)};
}

static void writer_init(struct pprof_writer *writer, const struct export_job *job,
                        const struct export_chains *all)
{
    *writer = (struct pprof_writer){
        job,
        job->selection->symbols,
        all->stack_view,
        .samples = g_ptr_array_new(),
        .mappings = g_ptr_array_new(),
        .locations = g_ptr_array_new(),
        .functions = g_ptr_array_new(),
        .is_kept = g_new0(bool, (size_t)job->selection->snapshot->stack_count + 1),
        .sites = g_array_new(FALSE, FALSE, sizeof(site_id)),
        .labels = g_ptr_array_new(),
    };
    string_pool_init(&writer->strings);
    sequence_table_init(&writer->sites_of_location);
    tuple_table_init(&writer->taggings, sizeof(struct tagging_key), sizeof(struct tagging));
    add_text(writer, "");
    for (uint32_t i = 0; i < all->cursor_count; i++)
        writer->is_kept[job->selection->stacks[all->cursors[i].stack].id.index] =
            export_keeps_chain(job, all, all->chains.chain_of_cursor[i]);
}

static void writer_deinit(struct pprof_writer *writer)
{
    g_ptr_array_unref(writer->samples);
    g_ptr_array_unref(writer->mappings);
    g_ptr_array_unref(writer->locations);
    g_ptr_array_unref(writer->functions);
    g_ptr_array_unref(writer->labels);
    g_array_unref(writer->sites);
    g_free(writer->is_kept);
    tuple_table_deinit(&writer->taggings);
    sequence_table_deinit(&writer->sites_of_location);
    key_map_deinit(&writer->mapping_of_module);
    key_map_deinit(&writer->function_of_pair);
    key_map_deinit(&writer->record_of_pair);
    key_map_deinit(&writer->record_of_stack);
    string_pool_deinit(&writer->strings);
    arena_deinit(&writer->arena);
}

void export_write_pprof(const struct export_job *job)
{
    struct export_chains all;
    export_chains_init(&all, job);
    struct pprof_writer writer;
    writer_init(&writer, job, &all);
    Pprof__Profile profile = PPROF__PROFILE__INIT;
    add_measures(&writer, &profile);
    add_main_mapping(&writer, &all);
    export_chains_deinit(&all);
    if (selection_each_sample(job->selection, add_sample, &writer, job->cancel)) {
        add_tables(&writer, &profile);
        write_gzipped(job->out, &profile);
    }
    writer_deinit(&writer);
}
