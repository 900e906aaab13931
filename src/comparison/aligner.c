#include "comparison/aligner.h"

#include "base/text.h"
#include "binary/outline.h"
#include "comparison/text_diff.h"

enum { MOST_NAMED_FILES = 3 };

static struct annotated_site site_at(const struct source_position *position)
{
    return (struct annotated_site){position->module, position->address, .has_binary = position->has_binary};
}

/* NULL if it is missing, or is known to have changed since it was compiled. */
static const struct source_file *read_text(struct source_cache *sources,
                                           const struct source_position *position)
{
    const struct annotated_site site = site_at(position);
    const struct source_file *file = source_cache_get(sources, position->file, &site);
    return file->path && !file->problem ? file : NULL;
}

/* The line that declares the function, or 0. `end` gets its last line with code. */
static uint32_t find_start(struct source_cache *sources, const struct function_place *place, uint32_t *end)
{
    const struct annotated_site site = site_at(&place->position);
    struct binary *binary = source_cache_binary(sources, &site);
    if (!binary)
        return 0;
    struct outline outline;
    binary_outline(binary, site.address, place->level, &outline);
    const uint32_t start =
        g_strcmp0(outline.declaration.file, place->position.file) == 0 ? outline.declaration.line : 0;
    /* An inlined copy may lack lines that the function has. */
    *end = place->level ? UINT32_MAX : place->position.line;
    for (guint i = 0; i < outline.lines->len; i++) {
        const struct outline_line *line = &g_array_index(outline.lines, struct outline_line, i);
        if (g_strcmp0(line->file, place->position.file) == 0)
            *end = MAX(*end, line->line);
    }
    outline_deinit(&outline);
    return start;
}

/* Where either start is not known, lines keep their numbers. */
static bool find_move(struct source_cache *sources, const struct shared_function *function,
                      struct function_move *move)
{
    uint32_t base_end;
    move->base_start = find_start(sources, &function->base, &base_end);
    move->new_start = find_start(sources, &function->now, &move->new_end);
    if (move->base_start && move->new_start)
        return true;
    *move = (struct function_move){.new_end = UINT32_MAX};
    return false;
}

/* One file on disk may pass for both texts, as when an older version was moved into its place. An edit
 * would then show in the position of the last function. */
static bool has_moved(struct source_cache *sources, const struct file_pair *pair)
{
    const struct shared_function *last = NULL;
    for (guint i = 0; i < pair->functions->len; i++) {
        const struct shared_function *function = &g_array_index(pair->functions, struct shared_function, i);
        last = !last || function->now.position.line > last->now.position.line ? function : last;
    }
    struct function_move move;
    return last && find_move(sources, last, &move) && move.base_start != move.new_start;
}

static void align_by_position(struct file_alignment *file, const struct file_pair *pair,
                              struct source_cache *sources)
{
    file->is_doubtful = true;
    for (guint i = 0; i < pair->functions->len; i++) {
        const struct shared_function *function = &g_array_index(pair->functions, struct shared_function, i);
        struct function_move *move = g_new(struct function_move, 1);
        if (find_move(sources, function, move))
            file->method = ALIGNED_BY_POSITION;
        g_hash_table_insert(file->moves, GUINT_TO_POINTER(function->base.function.index), move);
    }
    if (!pair->functions->len && pair->base.has_binary)
        file->method = ALIGNED_BY_POSITION;
}

/* Without a binary to check it against, nothing says which version a file on disk is. */
static bool is_unverifiable(const struct source_position *position, const struct source_file *text,
                            const struct source_file *other)
{
    return !position->has_binary && !text->is_saved && !other->is_saved &&
           g_str_equal(text->path, other->path);
}

static bool align_by_text(struct file_alignment *file, const struct file_pair *pair,
                          struct source_cache *sources)
{
    const struct source_file *base = read_text(sources, &pair->base);
    const struct source_file *now = read_text(sources, &pair->now);
    file->has_base_text = base && !now;
    if (!base || !now || is_unverifiable(&pair->base, base, now))
        return false;
    if (texts_are_equal(base, now))
        return file->has_base_text = !has_moved(sources, pair);
    file->has_base_text = true;
    if (!text_diff(base, now, &file->pairs))
        return false;
    file->method = ALIGNED_BY_TEXT;
    return true;
}

static void add_note(struct notes *notes, const GPtrArray *files, bool is_by_position)
{
    if (!files->len)
        return;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(files->len, MOST_NAMED_FILES); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", text_base_name(files->pdata[i]));
    if (files->len > MOST_NAMED_FILES)
        g_string_append_printf(names, " and %u more", files->len - MOST_NAMED_FILES);
    notes_add(notes, "unaligned-lines",
              "The old and new text of %s could not be compared, so lines are matched by %s. Use `callgrove "
              "record`, or `callgrove save` before editing, to keep the old text.",
              names->str,
              is_by_position ? "their position in each function, which is wrong below an edit inside it"
                             : "number, which is wrong below any edit");
}

struct alignment *align_files(const GArray *pairs, struct source_cache *sources, struct notes *notes)
{
    struct alignment *alignment = alignment_new();
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    bool is_by_position = false;
    for (guint i = 0; i < pairs->len; i++) {
        const struct file_pair *pair = &g_array_index(pairs, struct file_pair, i);
        const bool is_first = !alignment_of_new(alignment, pair->now.file);
        struct file_alignment *file = alignment_add(alignment, pair->base, pair->now);
        if (pair->is_one_build || align_by_text(file, pair, sources))
            continue;
        align_by_position(file, pair, sources);
        is_by_position |= file->method == ALIGNED_BY_POSITION;
        if (is_first || !alignment_of_new(alignment, pair->now.file)->is_doubtful)
            g_ptr_array_add(doubtful, (void *)pair->now.file);
    }
    add_note(notes, doubtful, is_by_position);
    return alignment;
}
