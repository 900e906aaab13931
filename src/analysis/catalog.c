#include "analysis/catalog.h"

#include "base/text.h"

#include <inttypes.h>

struct namesake {
    const char *brief;
    const char *module;
    function_id first;
};

void catalog_init(struct catalog *catalog, const struct profile *profile)
{
    *catalog = (struct catalog){.profile = profile, .wanted = g_array_new(FALSE, FALSE, sizeof(frame_id))};
    string_pool_init(&catalog->strings);
    tuple_table_init(&catalog->functions, sizeof(struct function_identity), sizeof(struct function));
    tuple_table_init(&catalog->lines, sizeof(struct code_line), sizeof(struct code_line));
    tuple_table_init(&catalog->namesakes, offsetof(struct namesake, first), sizeof(struct namesake));
}

void catalog_deinit(struct catalog *catalog)
{
    string_pool_deinit(&catalog->strings);
    tuple_table_deinit(&catalog->functions);
    tuple_table_deinit(&catalog->lines);
    tuple_table_deinit(&catalog->namesakes);
    g_free(catalog->function_of_frame);
    g_free(catalog->sites_of_frame);
    g_free(catalog->address_of_frame);
    g_free(catalog->sites);
    g_array_unref(catalog->wanted);
}

static void choose_name(struct catalog *catalog, function_id id, const char *brief)
{
    struct function *function = tuple_table_at(&catalog->functions, id.index);
    const struct namesake key = {string_pool_add(&catalog->strings, brief),
                                 .module = function->identity.module};
    bool is_first;
    struct namesake *namesake =
        tuple_table_at(&catalog->namesakes, tuple_table_intern(&catalog->namesakes, &key, &is_first));
    function->name = key.brief;
    if (is_first) {
        namesake->first = id;
        return;
    }
    struct function *first = tuple_table_at(&catalog->functions, namesake->first.index);
    if (first->identity.signature != function->identity.signature)
        first->name = first->identity.signature;
    if (first->name == first->identity.signature)
        function->name = function->identity.signature;
}

static line_id intern_line(struct catalog *catalog, struct code_line line)
{
    return (line_id){tuple_table_intern(&catalog->lines, &line, NULL)};
}

function_id catalog_add_function(struct catalog *catalog, module_id module, const char *brief,
                                 const char *signature, const char *discriminator)
{
    const struct code_source *source = profile_module(catalog->profile, module);
    const struct function_identity identity = {string_pool_add(&catalog->strings, signature), source->name,
                                               string_pool_add(&catalog->strings, discriminator)};
    bool is_new;
    const function_id id = {tuple_table_intern(&catalog->functions, &identity, &is_new)};
    if (is_new) {
        struct function *function = tuple_table_at(&catalog->functions, id.index);
        function->is_kernel = module_is_kernel(source);
        function->pending_line = intern_line(catalog, (struct code_line){.function = id});
        choose_name(catalog, id, brief);
    }
    return id;
}

static site_id add_sites(struct catalog *catalog, uint32_t count)
{
    if (catalog->site_count + count > catalog->site_capacity) {
        catalog->site_capacity = 2 * (catalog->site_count + count);
        catalog->sites = g_renew(struct site, catalog->sites, catalog->site_capacity);
    }
    catalog->site_count += count;
    return (site_id){catalog->site_count - count};
}

static void add_frame(struct catalog *catalog)
{
    if (catalog->frame_count == catalog->frame_capacity) {
        catalog->frame_capacity = MAX(2 * catalog->frame_capacity, 1024);
        catalog->function_of_frame =
            g_renew(function_id, catalog->function_of_frame, catalog->frame_capacity);
        catalog->sites_of_frame =
            g_renew(struct frame_sites, catalog->sites_of_frame, catalog->frame_capacity);
        catalog->address_of_frame =
            g_renew(struct frame_address, catalog->address_of_frame, catalog->frame_capacity);
    }
    catalog->sites_of_frame[catalog->frame_count++] =
        (struct frame_sites){add_sites(catalog, 1), 1, DETAIL_UNASKED};
}

void catalog_name_frame(struct catalog *catalog, frame_id frame, function_id function,
                        struct frame_address address)
{
    if (frame.index == catalog->frame_count)
        add_frame(catalog);
    else
        catalog->naming_version++;
    catalog->function_of_frame[frame.index] = function;
    catalog->address_of_frame[frame.index] = address;
    catalog->sites[catalog_site_of(catalog, frame, 0).index] =
        (struct site){function, catalog_function(catalog, function)->pending_line, frame, 0};
}

void catalog_set_levels(struct catalog *catalog, frame_id frame, const struct catalog_level *levels,
                        uint32_t count)
{
    const struct catalog_level lineless = {0};
    levels = count ? levels : &lineless;
    struct frame_sites *sites = &catalog->sites_of_frame[frame.index];
    const site_id provisional = sites->first;
    sites->count = (uint16_t)CLAMP(count, 1, UINT16_MAX);
    sites->state = DETAIL_KNOWN;
    if (sites->count > 1)
        sites->first = add_sites(catalog, sites->count);
    for (uint32_t level = 0; level < sites->count; level++) {
        struct code_line line = {.function = level ? levels[level].function
                                                   : catalog->function_of_frame[frame.index]};
        if (levels[level].file && levels[level].line) {
            line.file = string_pool_add(&catalog->strings, levels[level].file);
            line.number = levels[level].line;
        } else {
            line.frame_plus_one = (uint64_t)frame.index + 1;
        }
        catalog->sites[sites->first.index + level] =
            (struct site){line.function, intern_line(catalog, line), frame, level};
    }
    /* A tree may still refer to it. */
    catalog->sites[provisional.index] = catalog->sites[sites->first.index];
    catalog->detailed_count++;
    catalog->detail_version++;
}

bool catalog_want(struct catalog *catalog, frame_id frame)
{
    struct frame_sites *sites = &catalog->sites_of_frame[frame.index];
    if (sites->state == DETAIL_UNASKED) {
        sites->state = DETAIL_WANTED;
        g_array_append_val(catalog->wanted, frame);
    }
    return sites->state == DETAIL_KNOWN;
}

void catalog_want_all(struct catalog *catalog)
{
    for (uint32_t i = 0; catalog->detailed_count < catalog->frame_count && i < catalog->frame_count; i++)
        catalog_want(catalog, (frame_id){i});
}

const char *catalog_describe_file(const struct catalog *catalog, const char *file)
{
    return catalog->full_source_paths ? file : text_base_name(file);
}

const char *catalog_describe_line(struct catalog *catalog, line_id id)
{
    const struct code_line *line = catalog_line(catalog, id);
    if (line->file)
        return string_pool_printf(&catalog->strings, "%s:%u", catalog_describe_file(catalog, line->file),
                                  line->number);
    if (!line->frame_plus_one)
        return "";
    const uint64_t frame = line->frame_plus_one - 1;
    const struct frame_address *at = &catalog->address_of_frame[frame];
    const struct function *function = catalog_function(catalog, catalog->function_of_frame[frame]);
    if (at->has_symbol)
        return string_pool_printf(&catalog->strings, "%s+0x%" PRIx64, function->name,
                                  at->address - at->symbol_start);
    return at->address ? string_pool_printf(&catalog->strings, "%s[0x%" PRIx64 "]", function->identity.module,
                                            at->address)
                       : "";
}

const char *catalog_thread_name(struct catalog *catalog, const char *comm, int32_t tid)
{
    if (comm)
        return comm;
    return tid < 0 ? string_pool_add(&catalog->strings, "[unknown]")
                   : string_pool_printf(&catalog->strings, ":%d", tid);
}
