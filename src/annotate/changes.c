#include "annotate/changes.h"

#include "analysis/symbols/alignment.h"

/* Of a longer stretch of removed lines, only those with samples are listed. */
enum { LONGEST_REMOVAL = 120 };

struct reviewer {
    struct code_builder *builder;
    const struct annotation *both;
    GHashTable *index_of_line; /* by key_of; one more than the index */
};

static char *key_of(const char *file, uint32_t number, bool is_old)
{
    return g_strdup_printf("%d %u %s", is_old, file ? number : 0, file ? file : "");
}

static uint32_t append(struct reviewer *reviewer, struct annotated_line line)
{
    GArray *lines = g_array_append_val(reviewer->builder->code->lines, line);
    const bool is_old = line.kind == LINE_REMOVED;
    if (line.kind != LINE_HEADING)
        g_hash_table_insert(reviewer->index_of_line,
                            key_of(line.file, is_old ? line.base_number : line.number, is_old),
                            GUINT_TO_POINTER(lines->len));
    return lines->len - 1;
}

static uint32_t append_removed(struct reviewer *reviewer, const char *path, uint32_t number)
{
    struct annotated_line line = {LINE_REMOVED, path, .base_number = number, .site = NO_INDEX};
    const struct file_alignment *file = alignment_of_new(reviewer->both->alignment, path);
    if (file && file->has_base_text) {
        const struct annotated_site site = {file->base.module, file->base.address,
                                            .has_binary = file->base.has_binary};
        const struct source_file *text = source_cache_get(reviewer->builder->sources, file->base.file, &site);
        line.source = number <= text->line_count ? text->lines[number - 1] : line.source;
    }
    return append(reviewer, line);
}

/* Those that stood after the new line `number`, if that is an old one too. */
static void append_removed_after(struct reviewer *reviewer, const struct file_alignment *file,
                                 uint32_t number)
{
    const struct line_pairs *pairs = &file->pairs;
    if (number > pairs->new_count || !pairs->base_of_new[number])
        return;
    const uint32_t first = pairs->base_of_new[number] + 1;
    uint32_t end = first;
    while (end <= pairs->base_count && !pairs->new_of_base[end])
        end++;
    for (uint32_t old = first; end - first <= LONGEST_REMOVAL && old < end; old++)
        append_removed(reviewer, file->now.file, old);
}

static bool has_base_samples(const struct annotation *both)
{
    for (guint i = 0; i < both->site_samples->len; i++)
        if (g_array_index(both->site_samples, struct site_sample, i).series == SIDE_BASE)
            return true;
    return false;
}

static void merge_lines(struct reviewer *reviewer, const GArray *listed, uint32_t *new_index)
{
    const struct annotation *both = reviewer->both;
    /* Where a file needed no alignment, either one build ran on both sides or the base never reached it. */
    const bool keeps_numbers = has_base_samples(both);
    for (guint i = 0; i < listed->len; i++) {
        struct annotated_line line = g_array_index(listed, struct annotated_line, i);
        const struct file_alignment *file =
            both->is_of_base ? NULL : alignment_of_new(both->alignment, line.file);
        const bool is_by_text = file && file->method == ALIGNED_BY_TEXT;
        line.base_number = file            ? file_alignment_base_line(file, both->function.id, line.number)
                           : keeps_numbers ? line.number
                                           : 0;
        line.is_added = is_by_text && !line.base_number;
        new_index[i] = append(reviewer, line);
        if (is_by_text && i + 1 < listed->len &&
            g_array_index(listed, struct annotated_line, i + 1).number == line.number + 1)
            append_removed_after(reviewer, file, line.number);
    }
}

static const char *last_file(const struct annotated_code *code)
{
    for (guint i = code->lines->len; i-- > 0;)
        if (annotated_code_line(code, i)->file)
            return annotated_code_line(code, i)->file;
    return code->file;
}

/* A line of the base that has no place among the others goes to the end, under the name of its file. */
static uint32_t place_site(struct reviewer *reviewer, const struct annotated_site *site)
{
    g_autofree char *key = key_of(site->file, site->line, site->is_old);
    const uint32_t index_plus_one = GPOINTER_TO_UINT(g_hash_table_lookup(reviewer->index_of_line, key));
    if (index_plus_one)
        return index_plus_one - 1;
    if (!site->file)
        return append(reviewer, (struct annotated_line){LINE_UNKNOWN, .source.text = "(no line)",
                                                        .has_code = true, .site = NO_INDEX});
    struct annotated_code *code = reviewer->builder->code;
    if (g_strcmp0(site->file, last_file(code)) != 0)
        annotated_code_add_heading(code, site->file);
    return append_removed(reviewer, site->file, site->line);
}

static void add_compared_costs(struct reviewer *reviewer)
{
    struct annotated_code *code = reviewer->builder->code;
    const struct annotation *both = reviewer->both;
    g_autofree uint32_t *line_of_site = g_new0(uint32_t, both->sites->len + 1);
    struct tally *whole = annotation_sum(both, line_of_site, SELF_OF_CODE, &code->storage, 1);
    code->compared_whole = cost_at(whole, both->scale.series_count, 0).total;
    for (guint i = 0; i < both->sites->len; i++) {
        line_of_site[i] = place_site(reviewer, annotation_site(both, i));
        annotated_code_line(code, line_of_site[i])->has_code |= annotation_site(both, i)->is_old;
    }
    struct tally *costs =
        annotation_sum(both, line_of_site, SELF_OF_FUNCTION, &code->storage, code->lines->len);
    for (guint i = 0; i < code->lines->len; i++)
        annotated_code_line(code, i)->compared = cost_at(costs, both->scale.series_count, i);
}

void annotated_code_add_changes(struct code_builder *builder)
{
    struct annotated_code *code = builder->code;
    g_autoptr(GHashTable) index_of_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reviewer reviewer = {builder, code->annotation->both, index_of_line};
    g_autoptr(GArray) listed = code->lines;
    g_autofree uint32_t *new_index = g_new0(uint32_t, listed->len + 1);
    code->lines = g_array_new(FALSE, FALSE, sizeof(struct annotated_line));
    merge_lines(&reviewer, listed, new_index);
    for (guint i = 0; i < code->annotation->sites->len; i++)
        code->line_of_site[i] = new_index[code->line_of_site[i]];
    add_compared_costs(&reviewer);
    const struct file_alignment *file = alignment_of_new(reviewer.both->alignment, code->file);
    if (!code->message && file && file->is_doubtful && !code->annotation->is_of_base)
        code->message = file->method == ALIGNED_BY_POSITION
                            ? "without the old text, lines are matched by their position in the function"
                            : "without the old text, lines are matched by number";
}
