#include "analysis/symbols/frame_symbols.h"

#include "analysis/names/distinct_names.h"
#include "base/path_endings.h"

#include <string.h>

BEGIN_INTERNED_KEY
struct brief_key {
    const char *brief;
    const char *module;
};
END_INTERNED_KEY

struct namesake {
    struct brief_key key;
    function_id first;
};

void frame_symbols_init(struct frame_symbols *symbols, const struct profile *profile)
{
    *symbols =
        (struct frame_symbols){.profile = profile, .wanted = g_array_new(FALSE, FALSE, sizeof(frame_id))};
    string_pool_init(&symbols->strings);
    tuple_table_init(&symbols->functions, sizeof(struct function_identity), sizeof(struct function));
    tuple_table_init(&symbols->lines, sizeof(struct code_line), sizeof(struct code_line));
    tuple_table_init(&symbols->namesakes, sizeof(struct brief_key), sizeof(struct namesake));
}

static void copy_elements(struct tuple_table *to, const struct tuple_table *from)
{
    for (uint32_t i = 0; i < tuple_table_count(from); i++) {
        const void *element = tuple_table_at(from, i);
        memcpy(tuple_table_at(to, tuple_table_intern(to, element, NULL)), element,
               from->elements.element_size);
    }
}

void frame_symbols_copy(struct frame_symbols *to, const struct frame_symbols *from)
{
    frame_symbols_init(to, from->profile);
    to->full_source_paths = from->full_source_paths;
    to->short_paths = from->short_paths;
    copy_elements(&to->functions, &from->functions);
    copy_elements(&to->lines, &from->lines);
    const uint32_t count = to->frame_count = to->frame_capacity = from->frame_count;
    to->function_of_frame = g_memdup2(from->function_of_frame, count * sizeof(function_id));
    to->frame_is_inferred = g_memdup2(from->frame_is_inferred, count * sizeof(bool));
    to->sites_of_frame = g_memdup2(from->sites_of_frame, count * sizeof(struct frame_sites));
    to->address_of_frame = g_memdup2(from->address_of_frame, count * sizeof(struct frame_address));
    to->site_count = to->site_capacity = from->site_count;
    to->sites = g_memdup2(from->sites, from->site_count * sizeof(struct site));
    to->own_lines = g_memdup2(from->own_lines, from->site_count * sizeof(line_id));
    to->alignment = from->alignment;
    to->detailed_count = from->detailed_count;
}

void frame_symbols_deinit(struct frame_symbols *symbols)
{
    string_pool_deinit(&symbols->strings);
    tuple_table_deinit(&symbols->functions);
    tuple_table_deinit(&symbols->lines);
    tuple_table_deinit(&symbols->namesakes);
    g_free(symbols->function_of_frame);
    g_free(symbols->frame_is_inferred);
    g_free(symbols->sites_of_frame);
    g_free(symbols->address_of_frame);
    g_free(symbols->sites);
    g_free(symbols->own_lines);
    key_map_deinit(&symbols->successors);
    g_clear_pointer(&symbols->short_names, distinct_names_free);
    g_free((void *)symbols->short_name_of_function);
    g_clear_pointer(&symbols->path_endings, path_endings_free);
    g_array_unref(symbols->wanted);
}

/* A function goes by its brief name until another of its module has that too. Then both show signatures. */
static void choose_name(struct frame_symbols *symbols, function_id id, const char *brief)
{
    struct function *function = tuple_table_at(&symbols->functions, id.index);
    const char *signature = function->identity.signature;
    const struct brief_key key = {g_str_equal(brief, signature) ? signature
                                                                : string_pool_add(&symbols->strings, brief),
                                  function->identity.module};
    bool is_first;
    struct namesake *namesake =
        tuple_table_at(&symbols->namesakes, tuple_table_intern(&symbols->namesakes, &key, &is_first));
    function->name = function->brief = key.brief;
    if (is_first) {
        namesake->first = id;
        return;
    }
    struct function *first = tuple_table_at(&symbols->functions, namesake->first.index);
    if (first->identity.signature != function->identity.signature)
        first->name = first->identity.signature;
    if (first->name == first->identity.signature)
        function->name = function->identity.signature;
}

/* The new side of a comparison is loaded last, so its modules have the higher ids. */
static void prefer_latest_brief(struct frame_symbols *symbols, function_id id, module_id module,
                                const char *brief)
{
    struct function *function = tuple_table_at(&symbols->functions, id.index);
    const bool is_later = module.index > function->brief_module.index;
    const bool is_other_build = module.index != function->brief_module.index;
    function->brief_module = is_later ? module : function->brief_module;
    if (!is_other_build || g_str_equal(brief, function->brief))
        return;
    brief = string_pool_add(&symbols->strings, brief);
    function->old_brief = is_later ? function->brief : brief;
    if (!is_later)
        return;
    function->name = function->name == function->brief ? brief : function->name;
    function->brief = brief;
    if (id.index < symbols->shortened_count)
        symbols->short_name_of_function[id.index] = NULL;
    symbols->naming_version++;
}

line_id frame_symbols_intern_line(struct frame_symbols *symbols, struct code_line line)
{
    return (line_id){tuple_table_intern(&symbols->lines, &line, NULL)};
}

function_id frame_symbols_add_function(struct frame_symbols *symbols, module_id module, const char *brief,
                                       const char *signature, const char *discriminator)
{
    const module_id build = module;
    const uint32_t successor =
        key_map_get(&symbols->successors, (uintptr_t)profile_module(symbols->profile, module)->name);
    module.index = successor == KEY_MAP_ABSENT ? module.index : successor;
    const struct code_source *source = profile_module(symbols->profile, module);
    const struct function_identity identity = {string_pool_add(&symbols->strings, signature), source->name,
                                               string_pool_add(&symbols->strings, discriminator)};
    bool is_new;
    const function_id id = {tuple_table_intern(&symbols->functions, &identity, &is_new)};
    if (is_new) {
        struct function *function = tuple_table_at(&symbols->functions, id.index);
        function->module = module;
        function->is_kernel = module_is_kernel(source);
        function->pending_line = frame_symbols_intern_line(symbols, (struct code_line){.function = id});
        function->brief_module = build;
        choose_name(symbols, id, brief);
    } else if (g_str_has_suffix(signature, RUST_CLOSURE_SUFFIX)) {
        prefer_latest_brief(symbols, id, build, brief);
    }
    return id;
}

static site_id add_sites(struct frame_symbols *symbols, uint32_t count)
{
    if (symbols->site_count + count > symbols->site_capacity) {
        symbols->site_capacity = 2 * (symbols->site_count + count);
        symbols->sites = g_renew(struct site, symbols->sites, symbols->site_capacity);
        symbols->own_lines = g_renew(line_id, symbols->own_lines, symbols->site_capacity);
    }
    symbols->site_count += count;
    return (site_id){symbols->site_count - count};
}

static void set_site(struct frame_symbols *symbols, site_id id, struct site site)
{
    symbols->sites[id.index] = site;
    symbols->own_lines[id.index] = site.line;
}

static void add_frame(struct frame_symbols *symbols)
{
    if (symbols->frame_count == symbols->frame_capacity) {
        symbols->frame_capacity = MAX(2 * symbols->frame_capacity, 1024);
        symbols->function_of_frame =
            g_renew(function_id, symbols->function_of_frame, symbols->frame_capacity);
        symbols->frame_is_inferred = g_renew(bool, symbols->frame_is_inferred, symbols->frame_capacity);
        symbols->sites_of_frame =
            g_renew(struct frame_sites, symbols->sites_of_frame, symbols->frame_capacity);
        symbols->address_of_frame =
            g_renew(struct frame_address, symbols->address_of_frame, symbols->frame_capacity);
    }
    symbols->sites_of_frame[symbols->frame_count++] =
        (struct frame_sites){add_sites(symbols, 1), 1, DETAIL_UNASKED};
}

void frame_symbols_name_frame(struct frame_symbols *symbols, frame_id frame, function_id function,
                              struct frame_address address)
{
    if (frame.index == symbols->frame_count)
        add_frame(symbols);
    else
        symbols->naming_version++;
    symbols->function_of_frame[frame.index] = function;
    symbols->frame_is_inferred[frame.index] = address.is_inferred;
    symbols->address_of_frame[frame.index] = address;
    set_site(symbols, frame_symbols_site_of(symbols, frame, 0),
             (struct site){function, frame_symbols_function(symbols, function)->pending_line, frame, 0});
}

/* Returns the site that the frame had until now. */
static site_id begin_levels(struct frame_symbols *symbols, struct frame_sites *sites, uint16_t count)
{
    const site_id provisional = sites->first;
    *sites = (struct frame_sites){count > 1 ? add_sites(symbols, count) : provisional, count, DETAIL_KNOWN};
    return provisional;
}

/* A tree that was built before the levels arrived still refers to the site that the frame had then. */
static void end_levels(struct frame_symbols *symbols, const struct frame_sites *sites, site_id provisional)
{
    set_site(symbols, provisional, symbols->sites[sites->first.index]);
    symbols->detailed_count++;
    symbols->detail_version++;
}

void frame_symbols_set_levels(struct frame_symbols *symbols, frame_id frame,
                              const struct inline_level *levels, uint32_t count)
{
    const struct inline_level lineless = {0};
    levels = count ? levels : &lineless;
    struct frame_sites *sites = &symbols->sites_of_frame[frame.index];
    const site_id provisional = begin_levels(symbols, sites, (uint16_t)CLAMP(count, 1, UINT16_MAX));
    for (uint32_t level = 0; level < sites->count; level++) {
        struct code_line line = {.function = level ? levels[level].function
                                                   : symbols->function_of_frame[frame.index]};
        if (levels[level].file && levels[level].line) {
            line.file = string_pool_add(&symbols->strings, levels[level].file);
            line.number = levels[level].line;
        } else if (!symbols->address_of_frame[frame.index].is_unplaced) {
            line.frame_plus_one = frame.index + 1;
        }
        set_site(symbols, (site_id){sites->first.index + level},
                 (struct site){line.function, frame_symbols_intern_line(symbols, line), frame, level});
    }
    end_levels(symbols, sites, provisional);
}

bool frame_symbols_copy_levels(struct frame_symbols *symbols, frame_id frame, frame_id model)
{
    const struct frame_sites from = symbols->sites_of_frame[model.index];
    if (symbols->function_of_frame[frame.index].index != symbols->function_of_frame[model.index].index)
        return false;
    for (uint32_t level = 0; level < from.count; level++)
        if (!frame_symbols_own_line(symbols, (site_id){from.first.index + level})->file)
            return false;
    struct frame_sites *sites = &symbols->sites_of_frame[frame.index];
    const site_id provisional = begin_levels(symbols, sites, from.count);
    for (uint32_t level = 0; level < from.count; level++)
        set_site(symbols, (site_id){sites->first.index + level},
                 (struct site){symbols->sites[from.first.index + level].function,
                               symbols->own_lines[from.first.index + level], frame, level});
    end_levels(symbols, sites, provisional);
    return true;
}

bool frame_symbols_want(struct frame_symbols *symbols, frame_id frame)
{
    struct frame_sites *sites = &symbols->sites_of_frame[frame.index];
    if (sites->state == DETAIL_UNASKED) {
        sites->state = DETAIL_WANTED;
        g_array_append_val(symbols->wanted, frame);
    }
    return sites->state == DETAIL_KNOWN;
}

void frame_symbols_want_all(struct frame_symbols *symbols)
{
    for (uint32_t i = 0; symbols->detailed_count < symbols->frame_count && i < symbols->frame_count; i++)
        frame_symbols_want(symbols, (frame_id){i});
}
