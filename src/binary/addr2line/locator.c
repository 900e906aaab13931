#include "binary/addr2line/locator.h"

#include "binary/addr2line/back_end.h"
#include "binary/addr2line/location_cache.h"
#include "binary/state/private_fields.h"

enum { MAX_BACK_ENDS = 2, MAX_FAILURES = 123, CHILD_PATIENCE_MS = 10000 };

struct back_end_record {
    struct back_end *back_end;
    atomic_bool has_answered;
    atomic_uint failures;
};

struct locator {
    struct once once;
    struct back_end_record records[MAX_BACK_ENDS]; /* in the order in which they are asked */
    size_t count;
    bool runs_named_program; /* the first back end is a program that the user chose */
    struct location_cache cache;
};

struct locator *locator_new(void)
{
    struct locator *locator = g_new0(struct locator, 1);
    once_init(&locator->once);
    location_cache_init(&locator->cache);
    return locator;
}

void locator_free(struct locator *locator)
{
    for (size_t i = 0; i < locator->count; i++)
        locator->records[i].back_end->free(locator->records[i].back_end);
    location_cache_deinit(&locator->cache);
    once_deinit(&locator->once);
    g_free(locator);
}

static bool add_back_end(struct locator *locator, struct back_end *back_end)
{
    if (back_end)
        locator->records[locator->count++].back_end = back_end;
    return back_end;
}

/* The program looks for the package beside the file that it is given. */
static struct back_end *back_end_for_package(struct binary *binary, const char *path)
{
    g_autofree char *package = g_strconcat(path, ".dwp", NULL);
    if (!g_file_test(package, G_FILE_TEST_IS_REGULAR))
        return NULL;
    return child_back_end_new("llvm-addr2line", path, &binary->names, CHILD_PATIENCE_MS);
}

static struct back_end *back_end_named(struct locator *locator, struct binary *binary, const char *name,
                                       const char *path)
{
    if (strcmp(name, "libdw") == 0)
        return libdw_back_end_new(binary);
    if (strcmp(name, "libbfd") == 0)
        return libbfd_back_end_new(path, &binary->names);
    locator->runs_named_program = true;
    return child_back_end_new(name, path, &binary->names, CHILD_PATIENCE_MS);
}

static void choose_back_ends(struct locator *locator, struct binary *binary)
{
    const struct binary_files *files = binary_files(binary);
    if (binary->source.kind == CODE_VDSO || (!files->elf && !files->foreign))
        return;
    const struct elf_file *debug = binary_debug_file(binary);
    const char *path = files->foreign ? files->foreign->path : debug->path;
    const struct go_program *go = elf_file_debug_section(debug, "info") ? NULL : binary_go_program(binary);
    if (go)
        add_back_end(locator, go_back_end_new(go, &binary->names));
    else if (binary->settings.addr2line)
        add_back_end(locator, back_end_named(locator, binary, binary->settings.addr2line, path));
    else if (add_back_end(locator, libdw_back_end_new(binary)))
        add_back_end(locator, back_end_for_package(binary, path));
    /* libbfd writes to the terminal about damaged headers, whatever error handler it was given. */
    else if (files->foreign || (elf_file_debug_section(debug, "info") && !debug->damaged))
        add_back_end(locator, libbfd_back_end_new(path, &binary->names));
}

static void record_failure(struct binary *binary, struct back_end_record *record)
{
    atomic_fetch_add(&record->failures, 1);
    const char *problem = record->back_end->problem;
    if (problem)
        binary_report_damage(binary, "%s", problem);
}

/* A back end that has only ever failed is given up after a while. An address without lines does not count as
 * a failure, or the answers would depend on the order of the questions. */
static enum locate_result ask(struct binary *binary, struct back_end_record *record, uint64_t address,
                              struct level_list *list)
{
    list->count = 0;
    const bool has_answered = atomic_load(&record->has_answered);
    if (!has_answered && atomic_load(&record->failures) >= MAX_FAILURES)
        return LOCATE_FAILED;
    const enum locate_result result = record->back_end->locate(record->back_end, address, list);
    if (result == LOCATE_FAILED)
        record_failure(binary, record);
    else if (!has_answered)
        atomic_store(&record->has_answered, true);
    /* A name alone came from the symbol table, which binary_find_symbol reads with more care. */
    if (list->count == 1 && !list->levels[0].file)
        list->count = 0;
    return result;
}

static void ask_in_turn(struct binary *binary, uint64_t address, struct level_list *list)
{
    struct locator *locator = binary->locator;
    list->count = 0;
    if (ask(binary, &locator->records[0], address, list) == LOCATE_ANSWERED || locator->count == 1)
        return;
    if (ask(binary, &locator->records[1], address, list) == LOCATE_FAILED || !list->count)
        ask(binary, &locator->records[0], address, list);
}

/* Of functions that were folded into one, it is the one that the lines are from. */
static const char *shown_name(struct binary *binary, const struct symbol *symbol)
{
    const struct function_label *label =
        binary_symbol_is_ambiguous(binary, symbol) ? binary_label_symbol(binary, symbol) : NULL;
    return !label ? symbol->linkage_name : label->brief ? label->brief : label->linkage_name;
}

/* The function is named by its symbol, so that it is the same function with inline frames on and off. */
static struct source_location finish_location(struct binary *binary, uint64_t address,
                                              struct level_list *list)
{
    struct source_level *levels = list->levels;
    for (uint32_t i = 0; i < list->count / 2; i++) {
        const struct source_level inner = levels[i];
        levels[i] = levels[list->count - 1 - i];
        levels[list->count - 1 - i] = inner;
    }
    struct symbol symbol;
    if (list->count && binary_find_symbol(binary, address, &symbol) && symbol.linkage_name)
        levels[0].linkage_name = shown_name(binary, &symbol);
    for (uint32_t i = 0; i < list->count; i++)
        levels[i].literal_name = binary_name_is_literal(binary, levels[i].linkage_name);
    return (struct source_location){list->count, levels};
}

static struct locator *ready_locator(struct binary *binary)
{
    struct locator *locator = binary->locator;
    if (once_begin(&locator->once)) {
        choose_back_ends(locator, binary);
        once_end(&locator->once);
    }
    return locator;
}

struct source_location binary_locate(struct binary *binary, uint64_t address)
{
    if (binary->source.saved)
        return saved_locate(binary->source.saved, address);
    if (binary_files(binary)->jit)
        return jit_file_locate(binary_files(binary)->jit, address);
    struct locator *locator = ready_locator(binary);
    struct source_location location = {0};
    const bool is_fast = locator->count == 1 && locator->records->back_end->is_fast;
    if (!locator->count || (!is_fast && location_cache_find(&locator->cache, address, &location)))
        return location;
    struct level_list list;
    ask_in_turn(binary, address, &list);
    location = finish_location(binary, address, &list);
    return is_fast ? location_cache_intern(&locator->cache, location)
                   : location_cache_add(&locator->cache, address, location);
}

void locator_try_named_program(struct binary *binary, uint64_t address)
{
    const struct locator *locator = binary->settings.addr2line ? ready_locator(binary) : NULL;
    if (locator && locator->runs_named_program && !atomic_load(&locator->records[0].has_answered))
        binary_locate(binary, address);
}
