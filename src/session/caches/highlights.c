#include "session/caches/highlights.h"

void highlights_deinit(struct highlights *highlights)
{
    g_free(highlights->pattern);
    g_clear_pointer(&highlights->compiled, g_regex_unref);
    key_map_deinit(&highlights->match_of_name);
    listing_release(highlights->listing);
    g_clear_pointer(&highlights->matches, g_bytes_unref);
    *highlights = (struct highlights){0};
}

static bool name_matches(struct highlights *highlights, const char *name)
{
    const enum pattern_outcome outcome =
        highlights->compiled ? pattern_match(highlights->compiled, name) : PATTERN_NO_MATCH;
    if (outcome == PATTERN_GAVE_UP)
        g_clear_pointer(&highlights->compiled, g_regex_unref);
    return outcome == PATTERN_MATCH;
}

static bool row_matches(struct highlights *highlights, const struct row *row)
{
    if (row->kind == ROW_MORE || row->kind == ROW_LINE)
        return false;
    if (!row->is_named_by_function)
        return name_matches(highlights, row->name);
    uint32_t matches = key_map_get(&highlights->match_of_name, (uintptr_t)row->name);
    if (matches == KEY_MAP_ABSENT) {
        matches = name_matches(highlights, row->name) || name_matches(highlights, row->short_name);
        key_map_set(&highlights->match_of_name, (uintptr_t)row->name, matches);
    }
    return matches;
}

bool highlights_update(struct highlights *highlights, const char *pattern, struct listing *listing,
                       const atomic_bool *cancel)
{
    if (g_strcmp0(pattern, highlights->pattern) != 0 || !listing) {
        highlights_deinit(highlights);
        if (!pattern || !listing)
            return true;
        highlights->pattern = g_strdup(pattern);
        highlights->compiled = search_compile(pattern, NULL);
    }
    if (!pattern || listing == highlights->listing)
        return true;
    g_autofree bool *matches = g_new(bool, listing->rows->len);
    for (uint32_t i = 0; i < listing->rows->len; i++) {
        if (is_cancelled(cancel))
            return false;
        matches[i] = row_matches(highlights, listing_row(listing, i));
    }
    listing_release(highlights->listing);
    highlights->listing = listing_retain(listing);
    g_clear_pointer(&highlights->matches, g_bytes_unref);
    highlights->matches = g_bytes_new_take(g_steal_pointer(&matches), listing->rows->len * sizeof(bool));
    return true;
}
