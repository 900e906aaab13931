#include "output/export/export.h"

#include "base/containers/key_map.h"
#include "output/json.h"

enum occurrence { OCCURS_RECORDED = 1 << 0, OCCURS_INFERRED = 1 << 1 };

/* By stack view key. The caller frees them. */
static uint8_t *find_occurrences(const struct export_job *job, const struct export_chains *all)
{
    const struct stack_view *view = &all->stack_view;
    const struct frame_symbols *symbols = job->selection->symbols;
    uint8_t *occurrences = g_new0(uint8_t, stack_view_key_count(view) + 1);
    for (uint32_t i = 0; i < all->cursor_count && !is_cancelled(job->cancel); i++) {
        const struct weighted_stack *stack = &job->selection->stacks[all->cursors[i].stack];
        struct stack_position position = all->cursors[i].position;
        do
            occurrences[stack_view_key(view, stack, position)] |=
                frame_symbols_is_inferred(symbols, stack->frames[position.frame]) ? OCCURS_INFERRED
                                                                                  : OCCURS_RECORDED;
        while (stack_view_next(view, stack, TOWARD_CALLEES, &position));
    }
    return occurrences;
}

/* The format has no such mark, and another name would split the function in two. speedscope shows a frame's
 * file beside its name, so the mark goes there if that is free. */
static void mark_inferred(json_t *frame, uint8_t occurrences)
{
    json_object_set_new(frame, "inferred", json_true());
    if (!json_object_get(frame, "file"))
        json_object_set_new(
            frame, "file",
            json_string(occurrences & OCCURS_RECORDED ? "(inferred in some stacks)" : "(inferred)"));
}

static json_t *json_frame(const struct export_job *job, const struct export_chains *all, uint32_t key,
                          uint8_t occurrences)
{
    struct frame_symbols *symbols = job->selection->symbols;
    const site_id site = all->chains.site_of_key[key];
    const struct code_line *line = frame_symbols_line(symbols, symbols->sites[site.index].line);
    json_t *frame =
        json_pack("{so}", "name", json_text(stack_view_describe(&all->stack_view, symbols, site)));
    if (all->stack_view.key != KEY_FUNCTION && line->file) {
        json_object_set_new(frame, "file", json_text(line->file));
        json_object_set_new(frame, "line", json_line(line->number));
    }
    if (occurrences & OCCURS_INFERRED)
        mark_inferred(frame, occurrences);
    return frame;
}

/* Numbers frames as it meets them, and adds each to `frames`. */
static void write_stacks(const struct export_job *job, const struct export_chains *all, json_t *frames)
{
    g_autofree uint8_t *occurrences = find_occurrences(job, all);
    struct key_map number_of_key = {0};
    size_t written = 0;
    for (uint32_t chain = 0; chain < sequence_table_count(&all->chains.keys) && !export_should_stop(job);
         chain++) {
        if (!export_keeps_chain(job, all, chain))
            continue;
        const struct sequence *keys = sequence_table_at(&all->chains.keys, chain);
        json_t *stack = json_array();
        for (uint32_t i = 0; i < keys->length; i++) {
            const uint32_t number = key_map_number(&number_of_key, keys->values[i]);
            if (number == json_array_size(frames))
                json_array_append_new(frames,
                                      json_frame(job, all, keys->values[i], occurrences[keys->values[i]]));
            json_array_append_new(stack, json_integer(number));
        }
        json_write_element(job->out, stack, &written);
    }
    key_map_deinit(&number_of_key);
}

static json_t *json_value(const struct export_job *job, struct tally tally)
{
    return job->values == VALUE_COUNT ? json_weight(tally.samples, 0)
                                      : json_weight(tally.weight, job->selection->scale.decimals);
}

static struct tally write_weights(const struct export_job *job, const struct export_chains *all)
{
    struct tally sum = {0};
    size_t written = 0;
    for (uint32_t chain = 0; chain < sequence_table_count(&all->chains.keys) && !export_should_stop(job);
         chain++) {
        if (export_keeps_chain(job, all, chain)) {
            json_write_element(job->out, json_value(job, chains_weights(&all->chains, chain)[SIDE_NEW]),
                               &written);
            tally_add(&sum, chains_weights(&all->chains, chain)[SIDE_NEW]);
        }
    }
    return sum;
}

/* An addition to the format, without which each stack would be read back as one sample. */
static void write_counts(const struct export_job *job, const struct export_chains *all)
{
    size_t written = 0;
    for (uint32_t chain = 0; chain < sequence_table_count(&all->chains.keys) && !export_should_stop(job);
         chain++)
        if (export_keeps_chain(job, all, chain))
            json_write_element(
                job->out, json_weight(chains_weights(&all->chains, chain)[SIDE_NEW].samples, 0), &written);
}

void export_write_speedscope(const struct export_job *job)
{
    struct export_chains all;
    export_chains_init(&all, job);
    const struct event *event = summary_event(&job->selection->snapshot->summary, job->selection->event);
    const char *unit = job->values == VALUE_COUNT || event->unit == UNIT_COUNT ? "none" : event->unit_name;
    json_t *frames = json_array();
    FILE *out = job->out;
    fputs("{\"$schema\": \"https://www.speedscope.app/file-format-schema.json\", \"exporter\": "
          "\"callgrove " CALLGROVE_VERSION "\",\n"
          "\"profiles\": [{\"type\": \"sampled\", \"name\": ",
          out);
    json_write(out, json_text(event->name));
    fprintf(out, ", \"unit\": \"%s\", \"samples\": [", unit);
    write_stacks(job, &all, frames);
    fputs("],\n\"weights\": [", out);
    const struct tally sum = write_weights(job, &all);
    fputs("],\n\"sampleCounts\": [", out);
    write_counts(job, &all);
    fputs("],\n\"startValue\": 0, \"endValue\": ", out);
    json_write(out, json_value(job, sum));
    fputs("}],\n\"shared\": ", out);
    json_write(out, json_pack("{so}", "frames", frames));
    fputs("}\n", out);
    export_chains_deinit(&all);
}
