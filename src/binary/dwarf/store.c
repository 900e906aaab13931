#include "binary/dwarf/store.h"

#include "binary/dwarf/unit.h"
#include "binary/dwarf/unit_summary.h"
#include "binary/elf/shared_link.h"
#include "binary/state/private_fields.h"

static void reader_free(void *pointer)
{
    struct dwarf_reader *reader = pointer;
    g_hash_table_unref(reader->names);
    g_hash_table_unref(reader->children);
    g_hash_table_unref(reader->split_files);
    dwarf_end(reader->on_disk);
    dwarf_handle_close(&reader->handle);
    dwarf_handle_close(&reader->shared_handle);
    g_free(reader);
}

static struct dwarf_reader *reader_new(struct dwarf_store *store)
{
    struct dwarf_reader *reader = g_new0(struct dwarf_reader, 1);
    reader->store = store;
    reader->names = g_hash_table_new(NULL, NULL);
    reader->split_files = g_hash_table_new(NULL, NULL);
    reader->children = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    if (!dwarf_handle_open(&reader->handle, store->image) ||
        (store->shared_image && !dwarf_handle_open(&reader->shared_handle, store->shared_image))) {
        reader_free(reader);
        return NULL;
    }
    if (store->shared_image)
        dwarf_setalt(reader->handle.dwarf, reader->shared_handle.dwarf);
    return reader;
}

/* False if the file refers to one that cannot be used. */
static bool find_shared_file(struct dwarf_store *store)
{
    const struct shared_link link = shared_link_read(store->file);
    if (!link.path)
        return true;
    store->has_dwarf_5_link = link.is_dwarf_5;
    struct search_miss miss = {0};
    store->shared_file = search_shared_debug_file(&store->binary->settings, store->file, &miss);
    if (store->shared_file)
        store->shared_image = dwarf_image_new(store->shared_file, true);
    else
        binary_report_damage(store->binary, "%s lacks the part that dwz moved out: %s", store->file->path,
                             miss.problem ? miss.problem : "its link is damaged");
    g_free(miss.problem);
    return store->shared_file;
}

static void find_code(struct dwarf_store *store)
{
    for (size_t i = 0; i < store->file->section_count; i++) {
        const struct elf_section *section = &store->file->sections[i];
        if (section->flags & SHF_EXECINSTR)
            range_map_add(&store->code, section->address, section->address + section->size, 0);
    }
    range_map_finish(&store->code);
}

static struct dwarf_store *store_new(struct binary *binary, const struct elf_file *file)
{
    struct dwarf_store *store = g_new0(struct dwarf_store, 1);
    store->binary = binary;
    store->file = file;
    store->image = dwarf_image_new(file, !find_shared_file(store));
    find_code(store);
    store->units = unit_index_new();
    store->summary = unit_summary_new();
    pthread_mutex_init(&store->lock, NULL);
    store->idle_readers = g_ptr_array_new_with_free_func(reader_free);
    struct dwarf_reader *reader = reader_new(store);
    if (reader) {
        dwarf_reader_return(reader);
        return store;
    }
    dwarf_store_report_damage(store, "debug information");
    dwarf_store_free(store);
    return NULL;
}

struct dwarf_store *binary_dwarf_store(struct binary *binary)
{
    if (once_begin(&binary->dwarf_once)) {
        const struct elf_file *file = binary_debug_file(binary);
        /* libdw does not apply the relocations that the DWARF of a kernel module needs. */
        if (elf_file_debug_section(file, "info") && file->header.e_type != ET_REL)
            binary->dwarf = store_new(binary, file);
        once_end(&binary->dwarf_once);
    }
    return binary->dwarf;
}

void dwarf_store_free(struct dwarf_store *store)
{
    if (!store)
        return;
    g_ptr_array_unref(store->idle_readers);
    pthread_mutex_destroy(&store->lock);
    unit_summary_free(store->summary);
    unit_index_free(store->units);
    range_map_deinit(&store->code);
    dwarf_image_free(store->image);
    dwarf_image_free(store->shared_image);
    elf_file_free(store->shared_file);
    g_free(store);
}

void dwarf_store_report_damage(struct dwarf_store *store, const char *what)
{
    binary_report_damage(store->binary, "%s has damaged %s", store->file->path, what);
}

bool dwarf_store_fill(struct dwarf_store *store, unsigned sections)
{
    if (dwarf_image_fill(store->image, sections) &&
        (!store->shared_image || dwarf_image_fill(store->shared_image, sections)))
        return true;
    dwarf_store_report_damage(store, "compressed debug sections");
    return false;
}

static struct dwarf_reader *take_idle_reader(struct dwarf_store *store)
{
    HOLD_LOCK(&store->lock);
    GPtrArray *idle = store->idle_readers;
    return idle->len ? g_ptr_array_steal_index(idle, idle->len - 1) : NULL;
}

struct dwarf_reader *dwarf_store_lend(struct dwarf_store *store, unsigned sections)
{
    if (!dwarf_store_fill(store, sections))
        return NULL;
    struct dwarf_reader *reader = take_idle_reader(store);
    return reader ? reader : reader_new(store);
}

struct dwarf_reader *dwarf_reader_borrow(struct binary *binary, enum dwarf_need need)
{
    struct dwarf_store *store = binary_dwarf_store(binary);
    /* libdw would measure types by entries of the wrong file: see respell_shared_reference. */
    if (store && store->has_dwarf_5_link && need == DWARF_NEED_LOCATIONS)
        return NULL;
    const unsigned locations = need == DWARF_NEED_LOCATIONS ? SECTIONS_FOR_LOCATIONS : 0;
    return store ? dwarf_store_lend(store, SECTIONS_FOR_ENTRIES | SECTIONS_FOR_LINES | locations) : NULL;
}

void dwarf_reader_return(struct dwarf_reader *reader)
{
    if (!reader)
        return;
    HOLD_LOCK(&reader->store->lock);
    g_ptr_array_add(reader->store->idle_readers, reader);
}
