#include "analysis/lens.h"

#include <inttypes.h>

static bool is_hidden(const struct lens *lens, const struct entry *entry, struct step step)
{
    return lens->hidden && lens->hidden->data[lens_function(lens, entry, step).index];
}

/* Of a recursive run the innermost frame is kept, since it has the line that calls on or that is sampled. */
static bool is_folded(const struct lens *lens, const struct entry *entry, struct step step)
{
    const function_id function = lens_function(lens, entry, step);
    while (lens_move(lens, entry, TOWARD_CALLEES, &step))
        if (!is_hidden(lens, entry, step))
            return lens_function(lens, entry, step).index == function.index;
    return false;
}

struct found_step lens_find_shown(struct lens lens, const struct entry *entry, enum direction direction,
                                  struct step step)
{
    while (is_hidden(&lens, entry, step) || (lens.fold_recursion && is_folded(&lens, entry, step)))
        if (!lens_move(&lens, entry, direction, &step))
            return (struct found_step){step, false};
    return (struct found_step){step, true};
}

struct found_step lens_find_inline(struct lens lens, const struct entry *entry, struct step step)
{
    const uint16_t count = lens.catalog->sites_of_frame[entry->frames[step.position].index].count;
    for (struct step inner = {step.position, step.level + 1}; inner.level < count; inner.level++)
        if (!is_hidden(&lens, entry, inner))
            return (struct found_step){inner, true};
    return (struct found_step){step, false};
}

uint32_t lens_key_count(const struct lens *lens)
{
    return lens->key == KEY_FUNCTION ? tuple_table_count(&lens->catalog->functions)
           : lens->key == KEY_LINE   ? tuple_table_count(&lens->catalog->lines)
                                     : lens->catalog->site_count;
}

const char *lens_describe_place(const struct lens *lens, struct catalog *catalog, site_id id)
{
    if (lens->key == KEY_FUNCTION)
        return NULL;
    const struct site *site = &catalog->sites[id.index];
    const char *line = catalog_describe_line(catalog, site->line);
    const uint64_t address = catalog->address_of_frame[site->frame.index].address;
    if (lens->key == KEY_ADDRESS && address && catalog_line(catalog, site->line)->file)
        return string_pool_printf(&catalog->strings, "%s@0x%" PRIx64, line, address);
    /* Code without a symbol is named by its address already. */
    return line[0] && line != catalog_function(catalog, site->function)->name ? line : NULL;
}

const char *lens_describe(const struct lens *lens, struct catalog *catalog, site_id site)
{
    const char *name = catalog_function(catalog, catalog->sites[site.index].function)->name;
    const char *place = lens_describe_place(lens, catalog, site);
    return place ? string_pool_printf(&catalog->strings, "%s %s", name, place) : name;
}
