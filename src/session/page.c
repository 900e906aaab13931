#include "session/page_builder.h"

#include "base/compare.h"

/* Beyond these, lines still get their costs, but are not known to have code. */
enum { MOST_COPIES = 512 };

bool ranges_contain(const GArray *ranges, uint64_t address)
{
    for (guint i = 0; i < ranges->len; i++) {
        const struct address_range *range = &g_array_index(ranges, struct address_range, i);
        if (address >= range->start && address < range->end)
            return true;
    }
    return false;
}

static const struct code_copy *copy_holding(const struct page_builder *builder,
                                            const struct annotated_site *site)
{
    for (guint i = 0; i < builder->copies->len; i++) {
        const struct code_copy *copy = &g_array_index(builder->copies, struct code_copy, i);
        if (copy->site->module.index == site->module.index && copy->site->level == site->level &&
            ranges_contain(copy->outline.ranges, site->address))
            return copy;
    }
    return NULL;
}

static int compare_weights(const void *left, const void *right)
{
    const struct annotated_site *left_site = *(const struct annotated_site *const *)left;
    const struct annotated_site *right_site = *(const struct annotated_site *const *)right;
    const int order = COMPARE(right_site->weight, left_site->weight);
    return order ? order : COMPARE(left_site->address, right_site->address);
}

static void find_copies(struct page_builder *builder)
{
    const struct annotation *annotation = builder->page->annotation;
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    for (guint i = 0; i < annotation->sites->len; i++)
        g_ptr_array_add(sites, (void *)annotation_site(annotation, i));
    g_ptr_array_sort(sites, compare_weights);
    builder->heaviest_site = sites->len ? g_ptr_array_index(sites, 0) : NULL;
    for (guint i = 0; i < sites->len && builder->copies->len < MOST_COPIES; i++) {
        struct code_copy copy = {.site = g_ptr_array_index(sites, i)};
        copy.binary = source_cache_binary(builder->sources, copy.site);
        if (!copy.binary || copy_holding(builder, copy.site))
            continue;
        binary_outline(copy.binary, copy.site->address, copy.site->level, &copy.outline);
        g_array_append_val(builder->copies, copy);
    }
}

static void clear_copy(void *copy)
{
    outline_deinit(&((struct code_copy *)copy)->outline);
}

void page_add_heading(struct page *page, const char *text)
{
    const struct page_line heading = {PAGE_HEADING, .source.text = text, .site = NO_INDEX};
    g_array_append_val(page->lines, heading);
}

void page_fetch_text(struct page_builder *builder, struct page_line *line)
{
    const struct source_file *file = source_cache_get(builder->sources, line->file, builder->heaviest_site);
    line->local_path = file->path;
    if (line->number >= 1 && line->number <= file->line_count)
        line->source = file->lines[line->number - 1];
    if (!builder->page->message && g_strcmp0(line->file, builder->page->file) == 0)
        builder->page->message = file->problem;
}

static void add_costs(const struct page_builder *builder, enum self_rule rule)
{
    struct page *page = builder->page;
    g_autofree struct cost *costs = g_new0(struct cost, page->lines->len + 1);
    annotation_sum(page->annotation, page->line_of_site, rule, costs, page->lines->len);
    for (guint i = 0; i < page->lines->len; i++) {
        page_line_at(page, i)->cost = costs[i];
        page->heaviest = MAX(page->heaviest, costs[i].total[SIDE_NEW].weight);
    }
    for (guint i = 0; i < page->annotation->sites->len; i++) {
        const struct annotated_site *site = annotation_site(page->annotation, i);
        if (page->line_of_site[i] == NO_INDEX)
            continue;
        struct page_line *line = page_line_at(page, page->line_of_site[i]);
        if (line->site == NO_INDEX || site->weight > annotation_site(page->annotation, line->site)->weight)
            line->site = i;
        const struct code_copy *copy = copy_holding(builder, site);
        if (copy && site->address >= copy->outline.prologue.start &&
            site->address < copy->outline.prologue.end)
            line->prologue_weight += site->weight;
    }
}

static void choose_landing(struct page *page, const char *file, uint32_t number)
{
    bool has_wanted = false;
    for (guint i = 0; i < page->lines->len; i++) {
        const struct page_line *line = page_line_at(page, i);
        const bool is_wanted =
            file && line->kind != PAGE_CONTEXT && line->number == number && g_strcmp0(line->file, file) == 0;
        const bool is_heavier = line->cost.total[SIDE_NEW].weight >
                                page_line_at(page, page->landing)->cost.total[SIDE_NEW].weight;
        if (is_wanted > has_wanted || (is_wanted == has_wanted && is_heavier))
            page->landing = i;
        has_wanted |= is_wanted;
    }
}

struct page *page_new(struct annotation *annotation, struct page_options options, const char *file,
                      uint32_t line, struct source_cache *sources, bool keep_mangled)
{
    struct page *page = g_new(struct page, 1);
    *page = (struct page){.options = options,
                          .annotation = annotation,
                          .lines = g_array_new(FALSE, FALSE, sizeof(struct page_line))};
    refcount_init(&page->refcount);
    page->line_of_site = ARENA_NEW(&page->storage, uint32_t, annotation->sites->len);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct code_copy));
    g_array_set_clear_func(copies, clear_copy);
    struct page_builder builder = {page, sources, keep_mangled, .copies = copies};
    find_copies(&builder);
    if (!builder.heaviest_site) {
        page->message = "no sample passes through it here";
        return page;
    }
    const char *declared_in =
        copies->len ? g_array_index(copies, struct code_copy, 0).outline.declaration.file : NULL;
    page->file = declared_in ? declared_in : builder.heaviest_site->file;
    page->options.shows_instructions = options.shows_instructions && page_add_instructions(&builder);
    if (!page->options.shows_instructions)
        page_add_source(&builder);
    add_costs(&builder, page->options.shows_instructions ? SELF_OF_CODE : SELF_OF_FUNCTION);
    choose_landing(page, file, line);
    return page;
}

struct page *page_retain(struct page *page)
{
    if (page)
        refcount_retain(&page->refcount);
    return page;
}

void page_release(struct page *page)
{
    if (!page || !refcount_release(&page->refcount))
        return;
    annotation_free(page->annotation);
    g_array_unref(page->lines);
    arena_deinit(&page->storage);
    g_free(page);
}

struct figure page_line_prologue(const struct page *page, const struct page_line *line)
{
    struct figure figure = {""};
    const double share =
        percent_of((double)line->prologue_weight, (double)page->annotation->scale.whole[SIDE_NEW].weight);
    if (line->prologue_weight && line->prologue_weight >= line->cost.total[SIDE_NEW].weight)
        g_strlcpy(figure.text, "prologue", sizeof figure.text);
    else if (line->prologue_weight)
        g_snprintf(figure.text, sizeof figure.text, "prologue %s", figure_percent(share).text);
    return figure;
}
