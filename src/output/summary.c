#include "output/summary.h"

#include "analysis/summary/findings_text.h"
#include "output/json.h"

enum { MOST_LINES = 40 };

/* Returns why the first of them is missing or doubtful, or NULL. */
static const char *read_source_lines(const struct findings *findings, struct source_cache *sources,
                                     const char *lines[MOST_FINDINGS])
{
    const char *first_problem = NULL;
    for (uint32_t i = 0; i < findings->count; i++) {
        const char *problem = NULL;
        lines[i] = source_cache_line(sources, &findings->items[i].row.line->source, &problem);
        first_problem = first_problem ? first_problem : problem;
    }
    return first_problem;
}

void summary_write_text(FILE *out, const struct findings *findings, const struct notes *notes,
                        struct source_cache *sources, int width, bool unicode)
{
    g_autofree const char **messages = g_new0(const char *, notes->items->len + 2);
    struct summary_layout layout = {width, MOST_LINES, unicode, .notes = messages,
                                    .waiting_note = notes_find(notes, "mostly-waiting")};
    for (guint i = 0; i < notes->items->len; i++)
        messages[i] = notes_at(notes, i)->message;
    messages[notes->items->len] = read_source_lines(findings, sources, layout.source_lines);
    g_autoptr(GArray) lines = findings_to_text(findings, &layout);
    for (guint i = 0; i < lines->len; i++)
        fprintf(out, "%s\n", g_array_index(lines, struct summary_line, i).text);
}

static json_t *json_if_known(double number)
{
    return number > 0 ? json_real(number) : json_null();
}

static json_t *json_shares(const struct named_share *shares, const char *key)
{
    json_t *array = json_array();
    for (; shares->name; shares++)
        json_array_append_new(array,
                              json_pack("{so sf}", key, json_text(shares->name), "percent", shares->percent));
    return array;
}

static json_t *json_finding(const struct finding *finding, const struct scale *scale, const char *text)
{
    json_t *object = json_object();
    json_set_line(object, &finding->row, text, scale);
    json_object_set_new(object, "percent", json_real(finding->row.percent));
    json_set_cost(object, &finding->row.cost, scale);
    json_t *callers = json_array();
    for (uint32_t i = 0; i < finding->caller_count; i++)
        json_array_append_new(callers, json_text(finding->callers[i]));
    json_object_set_new(object, "callers", callers);
    return object;
}

void summary_write_json(FILE *out, const struct findings *findings, const struct notes *notes,
                        struct source_cache *sources)
{
    const char *lines[MOST_FINDINGS] = {NULL};
    const char *source_problem = read_source_lines(findings, sources, lines);
    json_t *items = json_array();
    for (uint32_t i = 0; i < findings->count; i++)
        json_array_append_new(items, json_finding(&findings->items[i], &findings->scale, lines[i]));
    json_t *root = json_pack(
        "{so so so so sb so so so so so}", "event", json_text(findings->scale.series->event_name), "seconds",
        json_if_known(findings->seconds), "cores_busy", json_if_known(findings->cores_busy), "findings",
        items, "is_flat", findings->is_flat, "categories", json_shares(findings->categories, "category"),
        "waits", json_shares(findings->waits, "symbol"), "my_code", json_text(findings->my_code),
        "source_problem", json_text(source_problem), "notes", json_notes(notes));
    if (findings->scale.compares)
        json_object_update_new(root, json_overall_change(&findings->scale));
    json_write(out, root);
    putc('\n', out);
}
