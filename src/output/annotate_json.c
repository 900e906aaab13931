#include "output/annotate.h"

#include "output/json.h"

static json_t *json_page_line(const struct page *page, const struct page_line *line)
{
    const struct annotation *annotation = page->annotation;
    json_t *object = json_pack("{so so so so so}", "symbol", json_text(annotation->function.name), "dso",
                               json_text(annotation->module), "file", json_text(line->file), "line",
                               json_line(line->number), "text",
                               json_text(line->kind == PAGE_NO_LINE ? NULL : line->source.text));
    if (page->options.shows_instructions) {
        json_object_set_new(object, "address",
                            line->kind == PAGE_INSTRUCTION ? json_address(line->instruction.address)
                                                           : json_null());
        json_object_set_new(object, "inlined_symbol", json_text(line->inlined));
        json_object_set_new(object, "member", json_text(line->instruction.member));
    } else {
        json_object_set_new(object, "has_code", json_boolean(line->has_code));
    }
    json_object_set_new(object, "prologue_weight",
                        json_weight(line->prologue_weight, annotation->scale.decimals));
    json_set_cost(object, &line->cost, &annotation->scale);
    return object;
}

static void append_page(json_t *root, const char *key, const struct page *page)
{
    if (!page)
        return;
    if (!json_object_get(root, key))
        json_object_set_new(root, key, json_array());
    for (guint i = 0; i < page->lines->len; i++) {
        const struct page_line *line = page_line_at(page, i);
        if (line->kind != PAGE_HEADING && line->kind != PAGE_CONTEXT)
            json_array_append_new(json_object_get(root, key), json_page_line(page, line));
    }
}

static json_t *json_panel_item(const struct panel *panel, const struct panel_item *item)
{
    if (panel->kind == PANEL_VARIABLES)
        return json_pack("{si so so so}", "depth", (int)item->depth, "name", json_text(item->columns[0]),
                         "type", json_text(item->columns[1]), "location", json_text(item->columns[2]));
    const bool is_inlined = item->columns[2][0] != '\0';
    json_t *object =
        json_pack("{so so sb so}", "caller", json_text(is_inlined ? item->columns[0] : NULL), "srcline",
                  json_text(item->columns[1]), "inlined", is_inlined, "within", json_text(item->within));
    json_set_cost(object, &item->cost, &panel->scale);
    return object;
}

static void append_panel(json_t *root, const char *key, const struct panel *panel)
{
    if (panel && !json_object_get(root, key))
        json_object_set_new(root, key, json_array());
    for (guint i = 0; panel && i < panel->items->len; i++)
        json_array_append_new(json_object_get(root, key), json_panel_item(panel, panel_item_at(panel, i)));
}

void annotate_write_json(FILE *out, const struct annotated_function *functions, size_t count)
{
    json_t *root = json_object();
    for (size_t i = 0; i < count; i++) {
        const struct page *instructions = functions[i].instructions;
        append_page(root, "lines", functions[i].source);
        append_page(root, "instructions",
                    instructions && instructions->options.shows_instructions ? instructions : NULL);
        append_panel(root, "variables", functions[i].variables);
        append_panel(root, "instances", functions[i].instances);
    }
    json_write(out, root);
    putc('\n', out);
}
