/* Makes and frees a binary's store, together with the tables that are built on it. */
#include "binary/dwarf/unit.h"
#include "binary/dwarf/unit_summary.h"
#include "binary/elf/shared_link.h"
#include "binary/state/private_fields.h"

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
    store->idle_readers = g_ptr_array_new_with_free_func(dwarf_reader_free);
    struct dwarf_reader *reader = dwarf_store_lend(store, 0);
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

struct dwarf_reader *dwarf_reader_borrow(struct binary *binary, enum dwarf_need need)
{
    struct dwarf_store *store = binary_dwarf_store(binary);
    /* libdw would measure types by entries of the wrong file: see respell_shared_reference. */
    if (store && store->has_dwarf_5_link && need == DWARF_NEED_LOCATIONS)
        return NULL;
    const unsigned locations = need == DWARF_NEED_LOCATIONS ? SECTIONS_FOR_LOCATIONS : 0;
    return store ? dwarf_store_lend(store, SECTIONS_FOR_ENTRIES | SECTIONS_FOR_LINES | locations) : NULL;
}
