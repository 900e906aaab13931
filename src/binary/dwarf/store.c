#include "binary/dwarf/store.h"

#include "binary/state/private_fields.h"

void dwarf_reader_free(void *pointer)
{
    struct dwarf_reader *reader = pointer;
    g_hash_table_unref(reader->names);
    g_hash_table_unref(reader->labels);
    g_hash_table_unref(reader->copies);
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
    reader->labels = g_hash_table_new(NULL, NULL);
    reader->copies = g_hash_table_new(NULL, NULL);
    reader->split_files = g_hash_table_new(NULL, NULL);
    reader->children = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    if (!dwarf_handle_open(&reader->handle, store->image) ||
        (store->shared_image && !dwarf_handle_open(&reader->shared_handle, store->shared_image))) {
        dwarf_reader_free(reader);
        return NULL;
    }
    if (store->shared_image)
        dwarf_setalt(reader->handle.dwarf, reader->shared_handle.dwarf);
    return reader;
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

void dwarf_reader_return(struct dwarf_reader *reader)
{
    if (!reader)
        return;
    HOLD_LOCK(&reader->store->lock);
    g_ptr_array_add(reader->store->idle_readers, reader);
}
