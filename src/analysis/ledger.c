#include "analysis/ledger.h"

#include "analysis/split.h"

enum { CANCEL_INTERVAL = 1024 };

struct audit {
    const struct tree *tree;
    const atomic_bool *cancel;
    struct ledger ledgers[LARGEST_TEAM];
};

static struct code_key code_key_of(const struct tree *tree, site_id site)
{
    const struct sort_keys *sort = &tree->selection->scope.sort;
    const struct function *function =
        catalog_function(tree->catalog, tree->catalog->sites[site.index].function);
    const struct code_line *line = catalog_line(tree->catalog, tree->catalog->sites[site.index].line);
    struct code_key key = {0};
    if (sort_keys_have(sort, SORT_SYMBOL))
        key.function = function->identity;
    key.function.module = sort_keys_have(sort, SORT_DSO) ? function->identity.module : NULL;
    if (sort_keys_have(sort, SORT_SRCFILE) || sort_keys_have(sort, SORT_SRCLINE))
        key.file = line->file;
    if (sort_keys_have(sort, SORT_SRCLINE)) {
        key.line = line->number;
        key.frame_plus_one = line->frame_plus_one;
    }
    return key;
}

static uint32_t intern_code(struct ledger *ledger, site_id site)
{
    const struct code_key key = code_key_of(ledger->tree, site);
    return tuple_table_intern(&ledger->codes, &key, NULL);
}

static inline uint32_t number_of(struct ledger *ledger, uint32_t group, uint32_t code)
{
    return ledger->is_grouped ? key_map_number(&ledger->index_of_pair, (uint64_t)group << 32 | code) : code;
}

static uint32_t code_at(struct ledger *ledger, const struct entry *entry, struct step step)
{
    const struct lens *lens = &ledger->lens;
    uint32_t *code_plus_one = &ledger->code_plus_one_of_key[lens_key(lens, entry, step)];
    if (G_UNLIKELY(!*code_plus_one))
        *code_plus_one = intern_code(ledger, lens_site(lens, entry, step)) + 1;
    return *code_plus_one - 1;
}

uint32_t ledger_find(struct ledger *ledger, const struct entry *entry, struct step step)
{
    if (lens_key(&ledger->lens, entry, step) >= ledger->key_count)
        return NO_INDEX;
    return number_of(ledger, entry->group, code_at(ledger, entry, step));
}

/* Whether a row is about code at all, and not only about threads or CPUs. */
static bool sort_keys_have_code(const struct sort_keys *sort)
{
    for (uint32_t i = 0; i < sort->count; i++)
        if (sort->keys[i] >= SORT_DSO)
            return true;
    return false;
}

static void add_spot(struct ledger *ledger, site_id site, uint32_t group, uint32_t code)
{
    const struct hotspot spot = {
        .is_compiled = !ledger->lens.inline_frames, .site = site, .group = group, .code = code};
    g_array_append_val(ledger->spots, spot);
}

static inline struct hotspot *spot_at(const struct ledger *ledger, uint32_t index)
{
    return &g_array_index(ledger->spots, struct hotspot, index);
}

static uint32_t find_or_add(struct ledger *ledger, const struct entry *entry, struct step step)
{
    const uint32_t code = code_at(ledger, entry, step);
    const uint32_t index = number_of(ledger, entry->group, code);
    if (index == ledger->spots->len)
        add_spot(ledger, lens_site(&ledger->lens, entry, step), entry->group, code);
    return index;
}

/* With one group, a hotspot's number is its code's. */
static ALWAYS_INLINE uint32_t count_step(struct ledger *ledger, const struct lens *lens, bool is_grouped,
                                         const struct entry *entry, uint32_t entry_plus_one, struct step step)
{
    const uint32_t known = is_grouped ? 0 : ledger->code_plus_one_of_key[lens_key(lens, entry, step)];
    const uint32_t index =
        G_LIKELY(known) ? known - 1
                        : find_or_add(ledger, &ledger->tree->selection->entries[entry_plus_one - 1], step);
    struct hotspot *spot = spot_at(ledger, index);
    if (lens->inline_frames)
        spot->is_compiled |= step.level == 0;
    /* A mask, because the processor cannot predict where a stack recurs. */
    const uint64_t unless_counted = -(uint64_t)(spot->last_entry_plus_one != entry_plus_one);
    spot->last_entry_plus_one = entry_plus_one;
    tally_add(&spot->cost.total[entry->side],
              (struct tally){entry->samples & unless_counted, entry->weight & unless_counted});
    if (G_UNLIKELY(entry->weight > spot->heaviest)) {
        spot->heaviest = entry->weight;
        spot->site = lens_site(lens, entry, step);
    }
    return index;
}

/* The leaf is the rarest frame of a stack. */
static ALWAYS_INLINE void prefetch_leaves(const struct lens *lens, const struct entry *entry, uint32_t left)
{
    enum { DISTANCE = 4, FAR = 2 * DISTANCE, FARTHEST = 3 * DISTANCE };
    if (left <= FARTHEST)
        return;
    const struct catalog *catalog = lens->catalog;
    prefetch(entry[FARTHEST].frames);
    prefetch(&catalog->function_of_frame[entry[FAR].frames->index]);
    if (lens->inline_frames) {
        prefetch(&catalog->sites_of_frame[entry[FAR].frames->index]);
        prefetch(&catalog->sites[catalog_site_of(catalog, *entry[DISTANCE].frames, 0).index]);
    }
}

static ALWAYS_INLINE void count_entries(struct ledger *ledger, struct lens lens, bool is_grouped,
                                        struct span span, const atomic_bool *cancel)
{
    const struct selection *selection = ledger->tree->selection;
    const bool has_code = sort_keys_have_code(&selection->scope.sort);
    for (uint32_t i = span.start; i < span.end && (i % CANCEL_INTERVAL || !is_cancelled(cancel)); i++) {
        prefetch_leaves(&lens, &selection->entries[i], span.end - i);
        const struct entry entry = selection->entries[i];
        struct step step;
        if (!lens_first(&lens, &entry, TOWARD_CALLERS, &step))
            continue;
        const uint32_t leaf = count_step(ledger, &lens, is_grouped, &entry, i + 1, step);
        tally_add(&spot_at(ledger, leaf)->cost.self[entry.side], entry_tally(&entry));
        spot_at(ledger, leaf)->self_count++;
        ledger->tree->routed[ledger->routed.end++] = (struct routed_member){{i, step}, leaf};
        while (has_code && lens_next(&lens, &entry, TOWARD_CALLERS, &step))
            count_step(ledger, &lens, is_grouped, &entry, i + 1, step);
    }
}

static void count_span(void *data, unsigned part, struct span span)
{
    struct audit *audit = data;
    const struct selection *selection = audit->tree->selection;
    const struct sort_keys *sort = &selection->scope.sort;
    const bool by_line = sort_keys_have(sort, SORT_SRCLINE) || sort_keys_have(sort, SORT_SRCFILE);
    const struct lens lens = lens_of(selection, by_line ? KEY_LINE : KEY_FUNCTION);
    /* On this thread's stack, so that no cache line is written by two. */
    struct ledger ledger = {
        audit->tree,
        lens,
        .key_count = lens_key_count(&lens),
        .code_plus_one_of_key = g_new0(uint32_t, lens_key_count(&lens)),
        .is_grouped = tuple_table_count(&selection->groups) > 1,
        .spots = g_array_new(FALSE, FALSE, sizeof(struct hotspot)),
        .routed = {span.start, span.start},
    };
    tuple_table_init(&ledger.codes, sizeof(struct code_key), sizeof(struct code_key));
    if (!lens_is_plain(&lens) || ledger.is_grouped)
        count_entries(&ledger, lens, ledger.is_grouped, span, audit->cancel);
    else if (lens.inline_frames)
        count_entries(&ledger, lens_plain(lens.catalog, true), false, span, audit->cancel);
    else
        count_entries(&ledger, lens_plain(lens.catalog, false), false, span, audit->cancel);
    audit->ledgers[part] = ledger;
}

/* Leaves `first` as if it had gone on through the span of `later`. */
static void absorb(struct ledger *first, const struct ledger *later)
{
    g_autofree uint32_t *new_index = g_new(uint32_t, later->spots->len + 1);
    for (uint32_t i = 0; i < later->spots->len; i++) {
        const struct hotspot *part = spot_at(later, i);
        const uint32_t code =
            tuple_table_intern(&first->codes, tuple_table_at(&later->codes, part->code), NULL);
        new_index[i] = number_of(first, part->group, code);
        if (new_index[i] == first->spots->len)
            add_spot(first, part->site, part->group, code);
        struct hotspot *spot = spot_at(first, new_index[i]);
        if (part->heaviest > spot->heaviest) {
            spot->heaviest = part->heaviest;
            spot->site = part->site;
        }
        spot->is_compiled |= part->is_compiled;
        spot->self_count += part->self_count;
        cost_add(&spot->cost, &part->cost);
    }
    routed_append(first->tree->routed, &first->routed, later->routed, new_index);
}

void ledger_init(struct ledger *ledger, const struct tree *tree, const atomic_bool *cancel)
{
    struct audit audit = {tree, .cancel = cancel};
    const unsigned parts = team_run(tree->selection->team, tree->selection->entry_count, count_span, &audit);
    *ledger = audit.ledgers[0];
    for (unsigned part = 1; part < parts; part++) {
        absorb(ledger, &audit.ledgers[part]);
        ledger_deinit(&audit.ledgers[part]);
    }
}

void ledger_deinit(struct ledger *ledger)
{
    tuple_table_deinit(&ledger->codes);
    key_map_deinit(&ledger->index_of_pair);
    g_clear_pointer(&ledger->spots, g_array_unref);
    g_free(ledger->code_plus_one_of_key);
}
