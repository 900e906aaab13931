#include "binary/dwarf/unit_summary.h"

#include "binary/dwarf/producer.h"
#include "binary/elf/inflate.h"
#include "binary/state/private_fields.h"

struct unit_summary {
    struct once ranges_once;
    struct range_map ranges;
    struct once producers_once;
    enum producer_mix producers;
};

struct producer_count {
    size_t optimizing;
    size_t not_optimizing;
    size_t unknown;
};

struct unit_summary *unit_summary_new(void)
{
    struct unit_summary *summary = g_new0(struct unit_summary, 1);
    once_init(&summary->ranges_once);
    once_init(&summary->producers_once);
    return summary;
}

void unit_summary_free(struct unit_summary *summary)
{
    range_map_deinit(&summary->ranges);
    once_deinit(&summary->ranges_once);
    once_deinit(&summary->producers_once);
    g_free(summary);
}

static void read_range_set(struct dwarf_store *store, struct cursor set)
{
    enum { VERSION = 2, UNIT_OFFSET_SIZE = 4, PADDING = 4 };
    const uint16_t version = cursor_u16(&set);
    cursor_take(&set, UNIT_OFFSET_SIZE);
    const uint8_t address_size = cursor_u8(&set);
    const uint8_t segment_size = cursor_u8(&set);
    cursor_take(&set, PADDING);
    if (version != VERSION || segment_size || address_size != (store->file->is_64_bit ? 8 : 4))
        return;
    while (cursor_left(&set)) {
        const uint64_t start = elf_read_word(store->file, &set);
        const uint64_t size = elf_read_word(store->file, &set);
        if (dwarf_store_is_live(store, start))
            range_map_add(&store->summary->ranges, start, start + size, 0);
    }
}

bool unit_summary_covers(struct dwarf_store *store, uint64_t address)
{
    struct unit_summary *summary = store->summary;
    if (once_begin(&summary->ranges_once)) {
        const bool filled = dwarf_store_fill(store, 1U << SECTION_ARANGES);
        struct cursor sets = dwarf_image_section(store->image, SECTION_ARANGES);
        while (filled && cursor_left(&sets))
            read_range_set(store, cursor_slice(&sets, cursor_u32(&sets)));
        range_map_finish(&summary->ranges);
        once_end(&summary->ranges_once);
    }
    return range_map_find(&summary->ranges, address);
}

static void count_producers(const struct dwarf_image *image, struct producer_count *count)
{
    struct cursor strings = dwarf_image_section(image, SECTION_STR);
    while (cursor_left(&strings)) {
        const char *text = cursor_string(&strings);
        if (strncmp(text, "GNU ", strlen("GNU ")) != 0) {
            count->unknown += strstr(text, " version ") != NULL;
            continue;
        }
        const enum optimization told = producer_optimization(text);
        count->optimizing += told == OPTIMIZATION_ON;
        count->not_optimizing += told == OPTIMIZATION_OFF;
        count->unknown += told == OPTIMIZATION_NOT_TOLD;
    }
}

static enum producer_mix read_producers(struct dwarf_store *store)
{
    /* Go and split DWARF keep their producers elsewhere, and a plain file's units cost nothing to open. */
    if (binary_files(store->binary)->is_go || elf_file_debug_section(store->file, "addr") ||
        !elf_section_is_compressed(elf_file_debug_section(store->file, "info")) ||
        !dwarf_store_fill(store, 1U << SECTION_STR))
        return PRODUCERS_UNKNOWN;
    struct producer_count count = {0};
    count_producers(store->image, &count);
    if (store->shared_image)
        count_producers(store->shared_image, &count);
    if (count.unknown || !count.optimizing)
        return PRODUCERS_UNKNOWN;
    return count.not_optimizing ? PRODUCERS_MIXED : PRODUCERS_OPTIMIZING;
}

enum producer_mix unit_summary_producers(struct dwarf_store *store)
{
    if (once_begin(&store->summary->producers_once)) {
        store->summary->producers = read_producers(store);
        once_end(&store->summary->producers_once);
    }
    return store->summary->producers;
}
