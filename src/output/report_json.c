#include "output/report.h"

#include "analysis/rows/branches.h"
#include "output/json.h"

struct json_report {
    FILE *out;
    const struct tree *tree;
    const struct report_style *style;
    bool has_events;
    struct ratios ratios;
    size_t count;
};

static void set_sort_fields(json_t *object, const struct row *row, const struct tree *tree)
{
    for (const struct row_value *value = row->values; value < row->values + row->value_count; value++)
        json_object_set_new(object, value->key,
                            value->text && value->is_number ? json_integer(value->number)
                                                            : json_text(value->text));
    if (sort_keys_have(&tree->selection->scope.sort, &symbol_key))
        json_object_set_new(object, "short_symbol",
                            json_text(frame_symbols_short_name(tree->symbols, row->function)));
}

static json_t *json_branches(const struct branch_summary *sum)
{
    json_t *types = json_object();
    for (unsigned type = 1; type < BRANCH_TYPES; type++)
        if (sum->types[type])
            json_object_set_new(types, branch_type_name(type), json_integer((json_int_t)sum->types[type]));
    return json_pack("{sI sI sI sI sI sI sI sI so}", "taken", (json_int_t)sum->taken, "predicted",
                     (json_int_t)sum->predicted, "mispredicted", (json_int_t)sum->mispredicted, "aborted",
                     (json_int_t)sum->aborted, "cycles", (json_int_t)sum->cycles, "loops",
                     (json_int_t)sum->loops, "iterations", (json_int_t)sum->iterations, "iteration_cycles",
                     (json_int_t)sum->iteration_cycles, "types", types);
}

static void set_tree_fields(json_t *object, const struct row *row, const struct shape *shape)
{
    json_object_set_new(object, "depth", json_integer(row->depth));
    if (row->kind == ROW_MORE) {
        json_object_set_new(object, "hidden", json_integer(row->hidden));
    } else {
        json_object_set_new(object, "symbol", json_text(row->name));
        json_object_set_new(object, "short_symbol", json_text(row->short_name));
        json_object_set_new(object, "dso", json_text(row->module));
    }
    json_object_set_new(object, "inlined", json_boolean(row->is_inlined));
    json_object_set_new(object, "inferred", json_boolean(row->is_inferred));
    if (shape->key != KEY_FUNCTION && row->kind != ROW_MORE)
        json_object_set_new(object, "srcline", json_text(row->place));
    if (shape_traits(shape)->roots == ROOTS_AROUND && row->kind != ROW_MORE)
        json_object_set_new(object, "side",
                            json_string(row->direction == TOWARD_CALLERS ? "callers" : "callees"));
    if (row->branches)
        json_object_set_new(object, "branches", json_branches(row->branches));
}

static bool write_row(void *data, const struct row *row, struct node *node G_GNUC_UNUSED)
{
    struct json_report *report = data;
    json_t *object = json_object();
    if (row->line) {
        json_set_line(object, row, report_source_line(report->style, row), &report->tree->scale);
    } else if (row->kind == ROW_HOTSPOT) {
        set_sort_fields(object, row, report->tree);
    } else if (row->kind == ROW_CHAIN) {
        json_t *frames = json_array();
        for (uint32_t i = 0; i < row->chain.length; i++)
            json_array_append_new(frames, json_text(row->chain.frames[i]));
        json_object_set_new(object, "frames", frames);
    } else {
        set_tree_fields(object, row, &report->tree->shape);
    }
    json_object_set_new(object, "percent", json_real(row->percent));
    json_set_cost(object, &row->cost, &report->tree->scale);
    if (report->has_events)
        json_set_events(object, &row->cost, row_measure(row, &report->tree->shape), &report->tree->scale,
                        &report->ratios);
    json_write_element(report->out, object, &report->count);
    return !ferror(report->out);
}

struct report_counts report_write_json(FILE *out, struct tree *tree, const struct query *query,
                                       const struct report_style *style)
{
    struct json_report report = {out, tree, style, json_wants_events(&query->scope), ratios_of(&tree->scale),
                                 0};
    fputs("{\"event\": ", out);
    json_write(out,
               json_text(summary_event(&tree->selection->snapshot->summary, tree->selection->event)->name));
    if (tree->scale.compares) {
        json_t *change = json_overall_change(&tree->scale);
        fputs(", ", out);
        json_dumpf(change, out, JSON_EMBED | JSON_REAL_PRECISION(15));
        json_decref(change);
    }
    fputs(", \"rows\": [", out);
    const struct report_counts counts =
        report_walk(tree, query, style, (struct walk){.emit = write_row, .data = &report});
    fputs("\n]}\n", out);
    return counts;
}
