#include "comparison/function_pairs.h"

#include "analysis/my_code/origins.h"
#include "analysis/symbols/matching.h"
#include "comparison/aligner.h"
#include "comparison/families.h"
#include "profile/name_location.h"

/* Closures often begin with the same text, which `diff` may pair either way. */
enum { DECLARATION_VOTES = 1, SAMPLED_LINE_VOTES = 2 };

BEGIN_INTERNED_KEY
/* A line of the new text. */
struct line_key {
    const char *file;
    uint32_t number;
    uint32_t family;
};
END_INTERNED_KEY

/* One more than the member of the family that has the line, on each side; or 0. */
struct line_owners {
    struct line_key key;
    uint32_t plus_one[SIDES];
    uint32_t votes;
};

/* A function on one side. */
struct candidate {
    uint32_t partner; /* on the other side, which it has most lines in common with */
    uint32_t votes;
    bool is_tied;
    bool has_claimed_declaration;
    bool shares_lines; /* with another member, so they prove nothing */
};

struct pairing {
    const struct frame_symbols *symbols;
    const struct alignment *alignment;
    struct source_cache *sources;
    const struct family_member *members;
    struct candidate *candidates[SIDES];
    struct tuple_table lines;
};

/* `place` has the claimant, and a line in its own build. */
static void claim_line(struct pairing *pairing, struct function_place place, enum side side, uint32_t votes)
{
    const struct source_position own = place.position;
    const uint32_t function = place.function.index;
    struct line_key key = {own.file, own.line, pairing->members[function].family};
    if (side == SIDE_BASE) {
        const struct file_alignment *file = alignment_of_base(pairing->alignment, own.module, own.file);
        key.file = file && !file->is_doubtful ? file->now.file : NULL;
        key.number = key.file ? file_alignment_new_line(file, place.function, own.line) : 0;
    }
    if (!key.file || !key.number || file_origin(key.file) == FILE_OF_LIBRARY)
        return;
    struct line_owners *owners =
        tuple_table_at(&pairing->lines, tuple_table_intern(&pairing->lines, &key, NULL));
    const uint32_t other_plus_one = owners->plus_one[side];
    if (other_plus_one && other_plus_one != function + 1)
        pairing->candidates[side][function].shares_lines =
            pairing->candidates[side][other_plus_one - 1].shares_lines = true;
    owners->plus_one[side] = function + 1;
    owners->votes = MAX(owners->votes, votes);
}

static struct function_place place_of(const struct frame_symbols *symbols, function_id function, site_id site)
{
    return (struct function_place){function, symbols->sites[site.index].level,
                                   frame_symbols_own_position(symbols, site)};
}

/* This still holds when every line with samples was edited. Only an edited file needs it. */
static void claim_declaration(struct pairing *pairing, struct function_place place, enum side side)
{
    const struct source_position own = place.position;
    const struct file_alignment *file = side == SIDE_BASE
                                            ? alignment_of_base(pairing->alignment, own.module, own.file)
                                            : alignment_of_new(pairing->alignment, own.file);
    struct candidate *candidate = &pairing->candidates[side][place.function.index];
    if (!file || file->method != ALIGNED_BY_TEXT || candidate->has_claimed_declaration)
        return;
    candidate->has_claimed_declaration = true;
    uint32_t end;
    place.position.line = function_place_find_start(pairing->sources, &place, &end);
    claim_line(pairing, place, side, DECLARATION_VOTES);
}

/* V8 counts the lines of what it inlined as the caller's, so only the line in the name can be trusted. False
 * if the name has none. */
static bool claim_named_line(struct pairing *pairing, struct function_place place, enum side side)
{
    uint32_t line;
    g_autofree char *path = name_find_location(
        frame_symbols_function(pairing->symbols, place.function)->identity.signature, &line);
    place.position.line = line;
    if (path && g_strcmp0(path, place.position.file) == 0)
        claim_line(pairing, place, side, DECLARATION_VOTES);
    return path && line;
}

/* All the instances of a template have its lines, so one is told by the closure that is inlined in it. */
static void claim_line_of_argument(struct pairing *pairing, site_id site, uint32_t end, enum side side)
{
    const struct frame_symbols *symbols = pairing->symbols;
    site_id inner = {site.index + 1};
    while (inner.index < end &&
           pairing->members[symbols->sites[inner.index].function.index].numbering != NUMBERING_OWN)
        inner.index++;
    if (inner.index < end)
        claim_line(pairing, place_of(symbols, symbols->sites[site.index].function, inner), side,
                   SAMPLED_LINE_VOTES);
}

static void claim_lines_of_frame(struct pairing *pairing, frame_id frame, enum side side)
{
    const struct frame_symbols *symbols = pairing->symbols;
    const struct frame_sites sites = symbols->sites_of_frame[frame.index];
    const uint32_t end = sites.first.index + sites.count;
    for (site_id site = sites.first; site.index < end; site.index++) {
        const struct function_place place = place_of(symbols, symbols->sites[site.index].function, site);
        const struct family_member *member = &pairing->members[place.function.index];
        if (!member->is_in_doubt)
            continue;
        if (member->numbering == NUMBERING_OF_ARGUMENT) {
            claim_line_of_argument(pairing, site, end, side);
        } else if (!claim_named_line(pairing, place, side)) {
            claim_line(pairing, place, side, SAMPLED_LINE_VOTES);
            claim_declaration(pairing, place, side);
        }
    }
}

static void offer(struct candidate *candidate, uint32_t partner, uint32_t votes)
{
    if (votes > candidate->votes)
        *candidate = (struct candidate){partner, .votes = votes};
    else if (votes == candidate->votes)
        candidate->is_tied = true;
}

static void count_common_lines(struct pairing *pairing)
{
    struct key_map counts = {0};
    for (uint32_t i = 0; i < tuple_table_count(&pairing->lines); i++) {
        const struct line_owners *owners = tuple_table_at(&pairing->lines, i);
        const uint32_t base = owners->plus_one[SIDE_BASE] - 1, now = owners->plus_one[SIDE_NEW] - 1;
        if (base == NO_INDEX || now == NO_INDEX || pairing->candidates[SIDE_BASE][base].shares_lines ||
            pairing->candidates[SIDE_NEW][now].shares_lines)
            continue;
        const uint32_t count = key_map_add(&counts, (uint64_t)base << 32 | now, (int32_t)owners->votes);
        offer(&pairing->candidates[SIDE_BASE][base], now, count);
        offer(&pairing->candidates[SIDE_NEW][now], base, count);
    }
    key_map_deinit(&counts);
}

/* NO_INDEX unless the function and its partner choose each other. */
static uint32_t partner_of(const struct pairing *pairing, uint32_t function, enum side side)
{
    const struct candidate *own = &pairing->candidates[side][function];
    const struct candidate *other =
        &pairing->candidates[side == SIDE_BASE ? SIDE_NEW : SIDE_BASE][own->partner];
    return own->votes && !own->is_tied && !other->is_tied && other->partner == function &&
                   !pairing->members[function].is_settled && !pairing->members[own->partner].is_settled
               ? own->partner
               : NO_INDEX;
}

static void rename_base(const struct pairing *pairing, struct frame_symbols *symbols,
                        const struct compared_module *modules, uint32_t count)
{
    g_autofree function_id *successors = g_new0(function_id, (size_t)count + 1);
    for (function_id id = {0}; id.index < count; id.index++) {
        const uint32_t partner = partner_of(pairing, id.index, SIDE_BASE);
        const bool has_lost_name =
            pairing->members[id.index].is_rebuilt && partner_of(pairing, id.index, SIDE_NEW) != NO_INDEX;
        successors[id.index] = partner != NO_INDEX ? (function_id){partner}
                               : has_lost_name     ? frame_symbols_add_old_function(symbols, id)
                                                   : id;
    }
    for (site_id site = {0}; site.index < symbols->site_count; site.index++) {
        const struct site *at = &symbols->sites[site.index];
        if (module_is_rebuilt(&modules[profile_frame(symbols->profile, at->frame)->module.index]))
            frame_symbols_move_site(symbols, site, successors[at->function.index]);
    }
}

/* A numbered function in a file that could not be aligned, or in a module without any lines; else NULL. */
static const struct function *find_unfollowed(const struct pairing *pairing,
                                              const struct compared_module *modules)
{
    const struct frame_symbols *symbols = pairing->symbols;
    g_autoptr(GHashTable) with_lines = g_hash_table_new(NULL, NULL);
    for (site_id site = {0}; site.index < symbols->site_count; site.index++)
        if (frame_symbols_own_line(symbols, site)->file)
            g_hash_table_add(with_lines,
                             (void *)&modules[frame_symbols_own_position(symbols, site).module.index]);
    for (site_id site = {0}; site.index < symbols->site_count; site.index++) {
        const struct function_place place = place_of(symbols, symbols->sites[site.index].function, site);
        const struct family_member *member = &pairing->members[place.function.index];
        const struct compared_module *module = &modules[place.position.module.index];
        if (!member->is_in_doubt || member->numbering != NUMBERING_OWN || !module_is_rebuilt(module))
            continue;
        const struct file_alignment *file =
            alignment_of_base(pairing->alignment, place.position.module, place.position.file);
        if (file ? file->is_doubtful : !g_hash_table_contains(with_lines, module))
            return frame_symbols_function(symbols, place.function);
    }
    return NULL;
}

void function_pairs_apply(struct frame_symbols *symbols, const struct compared_module *modules,
                          const struct alignment *alignment, struct source_cache *sources,
                          struct notes *notes)
{
    const uint32_t count = tuple_table_count(&symbols->functions);
    g_autofree struct family_member *members = families_new(symbols, modules);
    g_autofree struct candidate *candidates = g_new0(struct candidate, SIDES * (size_t)count + 1);
    struct pairing pairing = {symbols, alignment, sources, members,
                              .candidates = {candidates, candidates + count}};
    tuple_table_init(&pairing.lines, sizeof(struct line_key), sizeof(struct line_owners));
    for (frame_id frame = {0}; frame.index < symbols->frame_count; frame.index++) {
        const struct compared_module *module = &modules[profile_frame(symbols->profile, frame)->module.index];
        if (module_is_rebuilt(module) || module->sides == RAN_IN_NEW)
            claim_lines_of_frame(&pairing, frame, module->sides == RAN_IN_NEW ? SIDE_NEW : SIDE_BASE);
    }
    count_common_lines(&pairing);
    tuple_table_deinit(&pairing.lines);
    const struct function *unfollowed = find_unfollowed(&pairing, modules);
    if (unfollowed)
        notes_add(
            notes, "ambiguous-functions",
            "%s and its like are matched by the numbers in their names, which an edit above them changes. "
            "To follow them, build with -g, and use `callgrove record`, or `callgrove save` before editing.",
            unfollowed->brief);
    rename_base(&pairing, symbols, modules, count);
}
