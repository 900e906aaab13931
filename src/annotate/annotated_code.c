#include "annotate/annotated_code.h"

#include "annotate/changes.h"
#include "annotate/instructions.h"
#include "annotate/source_lines.h"
#include "base/compare.h"

#include <math.h>

/* Beyond these, lines still get their costs, but are not known to have code. */
enum { MOST_COPIES = 512 };

static const struct code_copy *copy_holding(const struct code_builder *builder,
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

static void find_copies(struct code_builder *builder)
{
    const struct annotation *annotation = builder->code->annotation;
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

static void add_costs(const struct code_builder *builder, enum self_rule rule)
{
    struct annotated_code *code = builder->code;
    struct tally *costs =
        annotation_sum(code->annotation, code->line_of_site, rule, &code->storage, code->lines->len);
    for (guint i = 0; i < code->lines->len; i++) {
        struct annotated_line *line = annotated_code_line(code, i);
        line->cost = cost_at(costs, code->annotation->scale.series_count, i);
        code->heaviest = MAX(code->heaviest, line->cost.total[SIDE_NEW].weight);
    }
    for (guint i = 0; i < code->annotation->sites->len; i++) {
        const struct annotated_site *site = annotation_site(code->annotation, i);
        if (code->line_of_site[i] == NO_INDEX)
            continue;
        struct annotated_line *line = annotated_code_line(code, code->line_of_site[i]);
        if (line->site == NO_INDEX || site->weight > annotation_site(code->annotation, line->site)->weight)
            line->site = i;
        const struct code_copy *copy = copy_holding(builder, site);
        if (copy && !site->is_unplaced && site->address >= copy->outline.prologue.start &&
            site->address < copy->outline.prologue.end)
            line->prologue_weight += site->weight;
    }
}

/* In a comparison, the line to look at is the one that changed most. */
static double interest_of(const struct annotated_code *code, uint32_t index)
{
    const struct annotated_line *line = annotated_code_line(code, index);
    return code->options.shows_changes
               ? fabs(scale_change(&code->annotation->both->scale, line->compared.total))
               : (double)line->cost.total[SIDE_NEW].weight;
}

static void choose_landing(struct annotated_code *code, const char *file, uint32_t number)
{
    bool has_wanted = false;
    for (guint i = 0; i < code->lines->len; i++) {
        const struct annotated_line *line = annotated_code_line(code, i);
        const bool is_wanted =
            file && line->kind != LINE_CONTEXT && line->number == number && g_strcmp0(line->file, file) == 0;
        const bool is_heavier = interest_of(code, i) > interest_of(code, code->landing);
        if (is_wanted > has_wanted || (is_wanted == has_wanted && is_heavier))
            code->landing = i;
        has_wanted |= is_wanted;
    }
}

/* Lists the instructions, if they were asked for or must stand in for the source. */
static void list_instructions_if_due(struct code_builder *builder)
{
    struct annotated_code *code = builder->code;
    struct annotation_options *options = &code->options;
    code->lacks_file =
        code->file && !source_cache_get(builder->sources, code->file, builder->heaviest_site)->path;
    if (options->shows_instructions) {
        options->shows_instructions = annotated_code_add_instructions(builder);
    } else if (options->never_lacks_text && !options->shows_whole_file && (code->lacks_file || !code->file)) {
        options->shows_instructions = annotated_code_add_instructions(builder);
        /* The user asked for the source, so the message says why that is missing. */
        code->message =
            !options->shows_instructions ? NULL
            : code->file
                ? source_cache_get(builder->sources, code->file, builder->heaviest_site)->problem
                : arena_printf(&code->storage, "%s has no line information for it", code->annotation->module);
    }
}

static struct tally *sum_whole(struct annotated_code *code)
{
    g_autofree uint32_t *one_bucket = g_new0(uint32_t, code->annotation->sites->len + 1);
    struct tally *costs = annotation_sum(code->annotation, one_bucket, SELF_OF_CODE, &code->storage, 1);
    return cost_at(costs, code->annotation->scale.series_count, 0).total;
}

struct annotated_code *annotated_code_new(struct annotation *annotation, struct annotation_options options,
                                          const char *file, uint32_t line, struct source_cache *sources,
                                          bool keep_mangled)
{
    struct annotated_code *code = g_new(struct annotated_code, 1);
    *code = (struct annotated_code){.options = options,
                                    .annotation = annotation,
                                    .lines = g_array_new(FALSE, FALSE, sizeof(struct annotated_line))};
    refcount_init(&code->refcount);
    code->line_of_site = ARENA_NEW(&code->storage, uint32_t, annotation->sites->len);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct code_copy));
    g_array_set_clear_func(copies, clear_copy);
    struct code_builder builder = {code, sources, keep_mangled, .copies = copies};
    code->whole = sum_whole(code);
    find_copies(&builder);
    if (!builder.heaviest_site) {
        code->options.shows_changes = false;
        code->message = "no sample passes through it here";
        return code;
    }
    const char *declared_in =
        copies->len ? g_array_index(copies, struct code_copy, 0).outline.declaration.file : NULL;
    code->file = declared_in ? declared_in : builder.heaviest_site->file;
    list_instructions_if_due(&builder);
    code->options.shows_changes &= annotation->both && !code->options.shows_instructions;
    if (!code->options.shows_instructions)
        annotated_code_add_source(&builder);
    if (code->options.shows_changes)
        annotated_code_add_changes(&builder);
    add_costs(&builder, code->options.shows_instructions ? SELF_OF_CODE : SELF_OF_FUNCTION);
    choose_landing(code, file, line);
    return code;
}

struct annotated_code *annotated_code_retain(struct annotated_code *code)
{
    if (code)
        refcount_retain(&code->refcount);
    return code;
}

void annotated_code_release(struct annotated_code *code)
{
    if (!code || !refcount_release(&code->refcount))
        return;
    annotation_free(code->annotation);
    g_array_unref(code->lines);
    arena_deinit(&code->storage);
    g_free(code);
}

struct number_text annotated_line_prologue(const struct annotated_code *code,
                                           const struct annotated_line *line)
{
    return annotated_line_prologue_in(line, code->annotation->scale.whole[SIDE_NEW]);
}

struct number_text annotated_line_prologue_in(const struct annotated_line *line, struct tally whole)
{
    struct number_text number = {""};
    const double share = percent_of((double)line->prologue_weight, (double)whole.weight);
    if (line->prologue_weight && line->prologue_weight >= line->cost.total[SIDE_NEW].weight)
        g_strlcpy(number.text, "prologue", sizeof number.text);
    else if (line->prologue_weight)
        g_snprintf(number.text, sizeof number.text, "prologue %s", format_percent(share).text);
    return number;
}
