#include "session/page_builder.h"

#include "base/compare.h"

/* A longer stretch without code is left out: the function's lines lie far apart, as a macro's can. */
enum { CONTEXT_LINES = 2, LONGEST_GAP = 120, LONGEST_GAP_ELSEWHERE = 6 };

struct marked_line {
    const char *file;
    uint32_t number;
    bool has_code;
    uint32_t index; /* in the page */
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

static GArray *collect_marks(const struct page_builder *builder)
{
    const struct page *page = builder->page;
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(struct marked_line));
    for (guint i = 0; i < builder->copies->len; i++) {
        const struct code_copy *copy = &g_array_index(builder->copies, struct code_copy, i);
        mark(marks, copy->outline.declaration.file, copy->outline.declaration.line, false);
        mark_all(marks, copy->outline.lines, NULL);
        if (i == 0 && page->options.shows_whole_file && page->file) {
            g_autoptr(GArray) unit = binary_unit_lines(copy->binary, copy->site->address);
            mark_all(marks, unit, page->file);
        }
    }
    for (guint i = 0; i < page->annotation->sites->len; i++)
        mark(marks, annotation_site(page->annotation, i)->file, annotation_site(page->annotation, i)->line,
             true);
    g_array_sort_with_data(marks, compare_lines, (void *)page->file);
    return marks;
}

static void add_line(struct page_builder *builder, const char *file, uint32_t number, bool is_marked)
{
    struct page_line line = {PAGE_SOURCE, file, number, .site = NO_INDEX};
    page_fetch_text(builder, &line);
    if (is_marked || line.source.text)
        g_array_append_val(builder->page->lines, line);
}

static void add_lines_between(struct page_builder *builder, const char *file, uint64_t first, uint64_t end)
{
    end = MIN(end, source_cache_get(builder->sources, file, builder->heaviest_site)->line_count + 1ULL);
    for (uint64_t number = first; number < end; number++)
        add_line(builder, file, (uint32_t)number, false);
}

/* Adds the lines of one file, whose marks these are. */
static void add_file(struct page_builder *builder, struct marked_line *marks, uint32_t count)
{
    struct page *page = builder->page;
    const char *file = marks->file;
    const bool is_main = g_strcmp0(file, page->file) == 0;
    const bool is_whole = is_main && page->options.shows_whole_file;
    const bool has_text = source_cache_get(builder->sources, file, builder->heaviest_site)->line_count > 0;
    if (!is_main)
        page_add_heading(page, file);
    uint64_t next = is_whole ? 1 : marks->number - MIN(marks->number - 1, CONTEXT_LINES);
    for (uint32_t i = 0; i < count; i++) {
        if (marks[i].number > next + (is_main ? LONGEST_GAP : LONGEST_GAP_ELSEWHERE) && !is_whole &&
            has_text) {
            add_lines_between(builder, file, next, next + CONTEXT_LINES);
            page_add_heading(page, "");
            next = marks[i].number - CONTEXT_LINES;
        }
        add_lines_between(builder, file, next, marks[i].number);
        if (marks[i].number >= next)
            add_line(builder, file, marks[i].number, true);
        next = marks[i].number + 1ULL;
        marks[i].index = page->lines->len - 1;
        page_line_at(page, marks[i].index)->has_code |= marks[i].has_code;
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

void page_add_source(struct page_builder *builder)
{
    struct page *page = builder->page;
    g_autoptr(GArray) sorted = collect_marks(builder);
    struct marked_line *marks = (struct marked_line *)sorted->data;
    for (uint32_t first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && g_str_equal(marks[end].file, marks[first].file))
            end++;
        add_file(builder, marks + first, end - first);
    }
    const uint32_t lineless = page->lines->len;
    for (guint i = 0; i < page->annotation->sites->len; i++) {
        const struct annotated_site *site = annotation_site(page->annotation, i);
        page->line_of_site[i] = site->file ? find_line(sorted, site, page->file) : lineless;
        if (!site->file && page->lines->len == lineless)
            g_array_append_vals(page->lines,
                                &(struct page_line){PAGE_NO_LINE, .source.text = "(no line)",
                                                    .has_code = true, .site = NO_INDEX},
                                1);
    }
    if (!sorted->len && !page->message)
        page->message =
            builder->copies->len
                ? arena_printf(&page->storage, "%s has no line information for it", page->annotation->module)
                : "the profile has no line information for it";
}
