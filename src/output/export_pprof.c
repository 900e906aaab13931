#include "output/export.h"

#include "base/containers/key_map.h"
#include "base/text.h"

#include <libdeflate.h>
#include <pprof.pb-c.h>

enum { COMPRESSION_LEVEL = 6 };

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
    struct key_map function_of_pair; /* of function and file */
    struct sequence_table sites_of_location;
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
    const struct code_line *place = frame_symbols_line(writer->symbols, site->line);
    const int64_t file = add_text(writer, place->file);
    const uint32_t index =
        key_map_number(&writer->function_of_pair, (uint64_t)file << 32 | site->function.index);
    if (index == writer->functions->len) {
        Pprof__Function function = PPROF__FUNCTION__INIT;
        function.id = index + 1;
        function.name_text = add_text(writer, frame_symbols_function(writer->symbols, site->function)->name);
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

static void add_sample(struct pprof_writer *writer, const struct weighted_stack *stack, GArray *sites,
                       size_t measure_count)
{
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.location_ids = ARENA_NEW(&writer->arena, uint64_t, stack->depth);
    struct stack_position position;
    for (bool has_more = stack_view_first(&writer->stack_view, stack, TOWARD_CALLERS, &position); has_more;) {
        has_more = take_frame(writer, stack, &position, sites);
        sample.location_ids[sample.n_location_ids++] =
            add_location(writer, (const uint32_t *)sites->data, sites->len);
    }
    const int64_t values[] = {stack->samples, (int64_t)stack->weight};
    sample.n_values = measure_count;
    sample.values = arena_copy(&writer->arena, values + 2 - measure_count, measure_count * sizeof *values);
    g_ptr_array_add(writer->samples, arena_copy(&writer->arena, &sample, sizeof sample));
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
    measures[1].name_text = add_text(writer, event->name);
    measures[1].unit_text = add_text(writer, unit);
    profile->n_measures = event->is_presummed || measures[1].name_text == measures[0].name_text ? 1 : 2;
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

void export_write_pprof(const struct export_job *job)
{
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    g_autoptr(GPtrArray) mappings = g_ptr_array_new();
    g_autoptr(GPtrArray) locations = g_ptr_array_new();
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(site_id));
    struct export_chains all;
    export_chains_init(&all, job);
    struct pprof_writer writer = {
        job, job->selection->symbols, all.stack_view, .samples = samples, mappings, locations, functions};
    string_pool_init(&writer.strings);
    sequence_table_init(&writer.sites_of_location);
    add_text(&writer, "");

    Pprof__Profile profile = PPROF__PROFILE__INIT;
    add_measures(&writer, &profile);
    add_main_mapping(&writer, &all);
    for (uint32_t i = 0; i < all.cursor_count; i++)
        if (export_keeps_chain(job, &all, all.chains.chain_of_cursor[i]))
            add_sample(&writer, &job->selection->stacks[all.cursors[i].stack], sites, profile.n_measures);
    add_tables(&writer, &profile);
    write_gzipped(job->out, &profile);

    export_chains_deinit(&all);
    sequence_table_deinit(&writer.sites_of_location);
    key_map_deinit(&writer.mapping_of_module);
    key_map_deinit(&writer.function_of_pair);
    string_pool_deinit(&writer.strings);
    arena_deinit(&writer.arena);
}
