#include "output/annotate.h"

#include "output/json.h"

/* `ratios` is NULL unless further events were asked for. */
static void set_costs(json_t *object, const struct cost *cost, const struct scale *scale,
                      const struct ratios *ratios)
{
    json_set_cost(object, cost, scale);
    if (ratios)
        json_set_events(object, cost, cost->total, scale, ratios);
}

static json_t *json_annotated_line(const struct annotated_code *code, const struct annotated_line *line,
                                   const struct ratios *ratios)
{
    const struct annotation *annotation = code->annotation;
    json_t *object = json_pack("{so so so so so}", "symbol", json_text(annotation->function.name), "dso",
                               json_text(annotation->module), "file", json_text(line->file), "line",
                               json_line(line->number), "text",
                               json_text(line->kind == LINE_UNKNOWN ? NULL : line->source.text));
    if (code->options.shows_instructions) {
        json_object_set_new(object, "address",
                            line->kind == LINE_INSTRUCTION ? json_address(line->instruction.address)
                                                           : json_null());
        json_object_set_new(object, "inlined_symbol", json_text(line->inlined));
        json_object_set_new(object, "member", json_text(line->instruction.member));
    } else {
        json_object_set_new(object, "has_code", json_boolean(line->has_code));
    }
    json_object_set_new(object, "prologue_weight",
                        json_weight(line->prologue_weight, annotation->scale.decimals));
    set_costs(object, &line->cost, &annotation->scale, ratios);
    if (code->options.shows_changes) {
        json_object_set_new(object, "base_line", json_line(line->base_number));
        json_set_cost(object, &line->compared, &annotation->both->scale);
    }
    return object;
}

static void append_code(json_t *root, const char *key, const struct annotated_code *code,
                        const struct ratios *ratios)
{
    if (!code)
        return;
    if (!json_object_get(root, key))
        json_object_set_new(root, key, json_array());
    for (guint i = 0; i < code->lines->len; i++) {
        const struct annotated_line *line = annotated_code_line(code, i);
        if (line->kind != LINE_HEADING && line->kind != LINE_CONTEXT)
            json_array_append_new(json_object_get(root, key), json_annotated_line(code, line, ratios));
    }
}

static json_t *json_side_list_item(const struct side_list *side_list, const struct side_list_item *item,
                                   const struct ratios *ratios)
{
    if (side_list->kind == SIDE_LIST_VARIABLES)
        return json_pack("{si so so so}", "depth", (int)item->depth, "name", json_text(item->columns[0]),
                         "type", json_text(item->columns[1]), "location", json_text(item->columns[2]));
    const bool is_inlined = item->columns[2][0] != '\0';
    json_t *object =
        json_pack("{so so sb so}", "caller", json_text(is_inlined ? item->columns[0] : NULL), "srcline",
                  json_text(item->columns[1]), "inlined", is_inlined, "within", json_text(item->within));
    set_costs(object, &item->cost, &side_list->scale, ratios);
    return object;
}

static void append_side_list(json_t *root, const char *key, const struct side_list *side_list,
                             const struct ratios *ratios)
{
    if (side_list && !json_object_get(root, key))
        json_object_set_new(root, key, json_array());
    for (guint i = 0; side_list && i < side_list->items->len; i++)
        json_array_append_new(json_object_get(root, key),
                              json_side_list_item(side_list, side_list_item_at(side_list, i), ratios));
}

void annotate_write_json(FILE *out, const struct annotated_function *functions, size_t count,
                         bool with_events)
{
    json_t *root = json_object();
    for (size_t i = 0; i < count; i++) {
        const struct ratios known = ratios_of(&functions[i].source->annotation->scale);
        const struct ratios *ratios = with_events ? &known : NULL;
        const struct annotated_code *instructions = functions[i].instructions;
        append_code(root, "lines", functions[i].source, ratios);
        append_code(root, "instructions",
                    instructions && instructions->options.shows_instructions ? instructions : NULL, ratios);
        append_side_list(root, "variables", functions[i].variables, ratios);
        append_side_list(root, "instances", functions[i].instances, ratios);
    }
    json_write(out, root);
    putc('\n', out);
}
