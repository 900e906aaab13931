#include "annotate/source_lines.h"

#include "base/compare.h"

/* A longer stretch without code is left out: the function's lines lie far apart, as a macro's can. */
enum { CONTEXT_LINES = 2, LONGEST_GAP = 120, LONGEST_GAP_ELSEWHERE = 6 };

struct marked_line {
    const char *file;
    uint32_t number;
    bool has_code;
    uint32_t index; /* among the code's lines */
};

static int compare_lines(const void *left_line, const void *right_line, void *main_file)
{
    const struct marked_line *left = left_line;
    const struct marked_line *right = right_line;
    if (left->file != right->file && !g_str_equal(left->file, right->file)) {
        const int order =
            COMPARE(g_strcmp0(right->file, main_file) == 0, g_strcmp0(left->file, main_file) == 0);
        return order ? order : strcmp(left->file, right->file);
    }
    return COMPARE(left->number, right->number);
}

static void mark(GArray *marks, const char *file, uint32_t number, bool has_code)
{
    if (file && number)
        g_array_append_vals(marks, &(struct marked_line){file, number, has_code, NO_INDEX}, 1);
}

/* Only those of `file`, if it is given. */
static void mark_all(GArray *marks, const GArray *lines, const char *file)
{
    for (guint i = 0; i < lines->len; i++) {
        const struct outline_line *line = &g_array_index(lines, struct outline_line, i);
        if (!file || g_strcmp0(line->file, file) == 0)
            mark(marks, line->file, line->line, true);
    }
}

static void mark_sites(GArray *marks, const struct annotation *annotation, bool has_code)
{
    for (guint i = 0; i < annotation->sites->len; i++)
        if (!annotation_site(annotation, i)->is_old)
            mark(marks, annotation_site(annotation, i)->file, annotation_site(annotation, i)->line, has_code);
}

static GArray *collect_marks(const struct code_builder *builder)
{
    const struct annotated_code *code = builder->code;
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(struct marked_line));
    for (guint i = 0; i < builder->copies->len; i++) {
        const struct code_copy *copy = &g_array_index(builder->copies, struct code_copy, i);
        mark(marks, copy->outline.declaration.file, copy->outline.declaration.line, false);
        mark_all(marks, copy->outline.lines, NULL);
        if (i == 0 && code->options.shows_whole_file && code->file) {
            g_autoptr(GArray) unit = binary_unit_lines(copy->binary, copy->site->address);
            mark_all(marks, unit, code->file);
        }
    }
    mark_sites(marks, code->annotation, true);
    if (code->options.shows_changes)
        mark_sites(marks, code->annotation->both, false);
    g_array_sort_with_data(marks, compare_lines, (void *)code->file);
    return marks;
}

static void add_line(struct code_builder *builder, const char *file, uint32_t number, bool is_marked)
{
    struct annotated_line line = {LINE_SOURCE, file, number, .site = NO_INDEX};
    annotated_code_fetch_text(builder, &line);
    if (is_marked || line.source.text)
        g_array_append_val(builder->code->lines, line);
}

static void add_lines_between(struct code_builder *builder, const char *file, uint64_t first, uint64_t end)
{
    end = MIN(end, source_cache_get(builder->sources, file, builder->heaviest_site)->line_count + 1ULL);
    for (uint64_t number = first; number < end; number++)
        add_line(builder, file, (uint32_t)number, false);
}

/* Adds the lines of one file, whose marks these are. */
static void add_file(struct code_builder *builder, struct marked_line *marks, uint32_t count)
{
    struct annotated_code *code = builder->code;
    const char *file = marks->file;
    const bool is_main = g_strcmp0(file, code->file) == 0;
    const bool is_whole = is_main && code->options.shows_whole_file;
    const bool has_text = source_cache_get(builder->sources, file, builder->heaviest_site)->line_count > 0;
    if (!is_main)
        annotated_code_add_heading(code, file);
    uint64_t next = is_whole ? 1 : marks->number - MIN(marks->number - 1, CONTEXT_LINES);
    for (uint32_t i = 0; i < count; i++) {
        if (marks[i].number > next + (is_main ? LONGEST_GAP : LONGEST_GAP_ELSEWHERE) && !is_whole &&
            has_text) {
            add_lines_between(builder, file, next, next + CONTEXT_LINES);
            annotated_code_add_heading(code, "");
            next = marks[i].number - CONTEXT_LINES;
        }
        add_lines_between(builder, file, next, marks[i].number);
        if (marks[i].number >= next)
            add_line(builder, file, marks[i].number, true);
        next = marks[i].number + 1ULL;
        marks[i].index = code->lines->len - 1;
        annotated_code_line(code, marks[i].index)->has_code |= marks[i].has_code;
    }
    add_lines_between(builder, file, next, is_whole ? UINT32_MAX : next + CONTEXT_LINES);
}

static uint32_t find_line(const GArray *marks, const struct annotated_site *site, const char *main_file)
{
    const struct marked_line wanted = {site->file, .number = site->line};
    uint32_t low = 0;
    for (uint32_t high = marks->len; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_lines(&g_array_index(marks, struct marked_line, middle), &wanted, (void *)main_file) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return g_array_index(marks, struct marked_line, low).index;
}

void annotated_code_add_source(struct code_builder *builder)
{
    struct annotated_code *code = builder->code;
    g_autoptr(GArray) sorted = collect_marks(builder);
    struct marked_line *marks = (struct marked_line *)sorted->data;
    for (uint32_t first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && g_str_equal(marks[end].file, marks[first].file))
            end++;
        add_file(builder, marks + first, end - first);
    }
    const uint32_t lineless = code->lines->len;
    for (guint i = 0; i < code->annotation->sites->len; i++) {
        const struct annotated_site *site = annotation_site(code->annotation, i);
        code->line_of_site[i] = site->file ? find_line(sorted, site, code->file) : lineless;
        if (!site->file && code->lines->len == lineless)
            g_array_append_vals(code->lines,
                                &(struct annotated_line){LINE_UNKNOWN, .source.text = "(no line)",
                                                         .has_code = true, .site = NO_INDEX},
                                1);
    }
    if (!sorted->len && !code->message)
        code->message =
            builder->copies->len
                ? arena_printf(&code->storage, "%s has no line information for it", code->annotation->module)
                : "the profile has no line information for it";
}
