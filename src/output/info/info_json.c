#include "output/info/info.h"

#include "output/info/inventory.h"
#include "output/json.h"

enum { MOST_LISTED_VALUES = 1000 };

static json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

static json_t *json_id(int32_t id)
{
    return id == UNKNOWN_NUMBER ? json_null() : json_integer(id);
}

static json_t *json_inputs(const struct summary *summary)
{
    json_t *inputs = json_array();
    for (uint32_t i = 0; i < summary->inputs->len; i++) {
        const struct input *input = summary_input(summary, i);
        json_array_append_new(inputs,
                              json_pack("{so so sb so s{}}", "name", json_text(input->name), "format",
                                        json_text(input->format), "base", input->side == SIDE_BASE, "seconds",
                                        input->last_time
                                            ? json_real((double)(input->last_time - input->first_time) / 1e9)
                                            : json_null(),
                                        "header"));
    }
    for (guint i = 0; i < summary->facts->len; i++) {
        const struct remark *fact = &g_array_index(summary->facts, struct remark, i);
        json_object_set_new(json_object_get(json_array_get(inputs, fact->input), "header"), fact->label,
                            json_text(fact->text));
    }
    return inputs;
}

static json_t *json_events(const struct summary *summary)
{
    json_t *events = json_array();
    for (uint32_t i = 0; i < summary->events->len; i++) {
        const struct event *event = summary_event(summary, (event_id){i});
        const struct branch_totals *branches = &event->branches;
        json_t *object =
            json_pack("{so so so so}", "name", json_text(event->name), "unit", json_text(event->unit_name),
                      "samples", json_count(event->totals[SIDE_NEW].samples), "weight",
                      json_weight(event->totals[SIDE_NEW].weight, event->decimals));
        json_object_set_new(object, "derived", json_boolean(event->is_derived));
        if (event->unusable_reason)
            json_object_set_new(object, "problem", json_text(event->unusable_reason));
        if (event->has_branches)
            json_object_set_new(object, "branches",
                                json_pack("{so so so so}", "taken", json_count(branches->taken),
                                          "mispredicted", json_count(branches->mispredicted), "aborted",
                                          json_count(branches->aborted), "cycles",
                                          json_count(branches->cycles)));
        json_array_append_new(events, object);
    }
    return events;
}

static json_t *json_threads(const struct snapshot *snapshot)
{
    g_autoptr(GArray) threads = inventory_threads(snapshot);
    json_t *array = json_array();
    for (guint i = 0; i < threads->len; i++) {
        const struct thread_entry *thread = &g_array_index(threads, struct thread_entry, i);
        json_array_append_new(array, json_pack("{so so so so}", "comm", json_text(thread->comm), "pid",
                                               json_id(thread->pid), "tid", json_id(thread->tid), "samples",
                                               json_count(thread->samples)));
    }
    return array;
}

static json_t *json_modules(struct workspace *workspace)
{
    g_autoptr(GArray) modules = inventory_modules(workspace);
    json_t *array = json_array();
    for (guint i = 0; i < modules->len; i++) {
        const struct module_entry *module = &g_array_index(modules, struct module_entry, i);
        const struct code_source *source = module->source;
        char build_id[BUILD_ID_TEXT_SIZE];
        json_array_append_new(
            array,
            json_pack("{so so so so so so so}", "dso", json_text(source->name), "path",
                      json_text(source->path), "build_id",
                      json_text(source->build_id.size ? build_id_format(&source->build_id, build_id) : NULL),
                      "samples", json_count(module->samples), "symbols",
                      json_text(module->status.symbols_from), "dwarf", json_text(module->status.dwarf_from),
                      "problem", json_text(module->status.problem)));
    }
    return array;
}

static json_t *json_labels(const struct snapshot *snapshot)
{
    g_autoptr(GPtrArray) labels = inventory_labels(snapshot);
    json_t *array = json_array();
    for (guint i = 0; i < labels->len; i++) {
        const struct label_entry *label = g_ptr_array_index(labels, i);
        json_t *values = json_array();
        for (guint j = 0; j < MIN(label->values->len, MOST_LISTED_VALUES); j++) {
            const struct value_entry *value = g_ptr_array_index(label->values, j);
            json_array_append_new(values, json_pack("{so so}", "value", json_text(value->text), "samples",
                                                    json_count(value->samples)));
        }
        json_array_append_new(array, json_pack("{so so so}", "key", json_text(label->key), "value_count",
                                               json_count(label->values->len), "values", values));
    }
    return array;
}

void info_write_json(FILE *out, struct workspace *workspace, const char *my_code, const struct notes *notes)
{
    const struct snapshot *snapshot = workspace->snapshot;
    json_write(out, json_pack("{so so so so so so so}", "inputs", json_inputs(&snapshot->summary), "events",
                              json_events(&snapshot->summary), "threads", json_threads(snapshot), "labels",
                              json_labels(snapshot), "modules", json_modules(workspace), "my_code",
                              json_text(my_code), "notes", json_notes(notes)));
    putc('\n', out);
}
