/* The recordings in a .grove file, and their events. */
#include "import/grove/grove_reader.h"

static struct event *event_of(const struct grove_reader *reader, uint32_t number)
{
    return summary_event(&reader->builder->summary, g_array_index(reader->events, event_id, number));
}

/* What the file has for all its recordings together counts once, with the first. */
static void read_event_totals(const struct grove_reader *reader, struct section_reader *section,
                              struct event *event)
{
    const uint64_t times = reader->input_count == 1;
    event->branches.taken += times * get_number(section);
    event->branches.mispredicted += times * get_number(section);
    event->branches.aborted += times * get_number(section);
    event->branches.cycles += times * get_number(section);
    for (enum side side = SIDE_NEW; side < SIDES; side++) {
        uint64_t *total = &event->totals[side == SIDE_NEW ? reader->side : side].weight;
        const uint64_t weight = times * get_number(section);
        if (event->unusable_reason)
            *total += MIN(weight, INT64_MAX - *total);
    }
}

static uint32_t read_event(struct grove_reader *reader, struct section_reader *section, uint32_t count)
{
    const char *name = get_text(section);
    const char *unit = get_text(section);
    const uint32_t flags = get_u32(section);
    const event_id id = flags & SAVED_EVENT_DERIVED
                            ? builder_declare_derived_event(reader->builder, name, unit)
                            : builder_declare_event(reader->builder, name, unit);
    g_array_append_val(reader->events, id);
    struct event *event = summary_event(&reader->builder->summary, id);
    event->is_presummed |= (flags & SAVED_EVENT_PRESUMMED) != 0;
    event->has_branches |= (flags & SAVED_EVENT_HAS_BRANCHES) != 0;
    event->has_callers |= (flags & SAVED_EVENT_HAS_CALLERS) != 0;
    event->sample_interval = get_number(section) ?: event->sample_interval;
    const char *reason = get_string(section);
    if (reason)
        builder_set_unusable(reader->builder, id, reason);
    read_event_totals(reader, section, event);
    return get_below(section, count + 1ULL);
}

/* A sum is part of no other, and has the unit of its parts. */
static void join_sums(struct grove_reader *reader, struct section_reader *section, const uint32_t *sums)
{
    for (uint32_t i = 0; i < reader->events->len; i++) {
        const struct event *sum = sums[i] ? event_of(reader, sums[i] - 1) : NULL;
        struct event *part = event_of(reader, i);
        if (!sum || !section_expect(section, !sums[sums[i] - 1] && !sum->is_in_sum && sum->is_derived &&
                                                 !part->is_derived && sum->unit_name == part->unit_name))
            continue;
        part->is_in_sum = true;
        part->sum_event = g_array_index(reader->events, event_id, sums[i] - 1);
    }
}

static void read_events(struct grove_reader *reader, struct section_reader *section)
{
    struct summary *summary = &reader->builder->summary;
    const uint32_t count = get_count(section);
    g_autofree uint32_t *sums = g_new0(uint32_t, count + 1);
    g_array_set_size(reader->events, 0);
    for (uint32_t i = 0; i < count && section_is_sound(section); i++)
        sums[i] = read_event(reader, section, count);
    const uint32_t default_event = get_below(section, count + 1ULL);
    const uint32_t base_event = get_below(section, count + 1ULL);
    if (!section_expect(section, count && (default_event || !base_event)))
        return;
    join_sums(reader, section, sums);
    if (default_event)
        builder_set_default_event(reader->builder,
                                  g_array_index(reader->events, event_id, default_event - 1));
    if (base_event) {
        summary->is_differential = true;
        summary->base_event = g_array_index(reader->events, event_id, base_event - 1);
    }
}

static void read_remarks(struct builder *builder, struct section_reader *section, bool are_faults)
{
    const uint32_t count = get_below(section, MOST_REMARKS + 1);
    for (uint32_t i = 0; i < count && section_is_sound(section); i++) {
        const char *label = get_text(section);
        const char *text = get_text(section);
        if (are_faults)
            builder_set_fault(builder, label, "%s", text);
        else
            builder_add_fact(builder, label, text);
    }
}

/* Each input declares all the events, so that they pair up with those of other files as they did before. */
static void declare_events(struct grove_reader *reader, struct section_reader *input)
{
    struct section_reader events;
    section_reader_init(&events,
                        reader->event_section ? g_bytes_get_data(reader->event_section, NULL) : NULL);
    if (section_expect(input,
                       (uint64_t)cursor_left(&events.cursor) * reader->input_count <= MOST_EVENT_BYTES))
        read_events(reader, &events);
    section_expect(input, section_is_sound(&events));
    section_reader_deinit(&events);
}

bool grove_read_input(struct grove_reader *reader, struct section_reader *section,
                      GError **error G_GNUC_UNUSED)
{
    struct builder *builder = reader->builder;
    if (reader->input_count++) {
        builder_begin_input(builder, reader->name, reader->side);
        builder_set_format(builder, "grove");
    }
    struct input *input = builder_input(builder);
    input->first_time = get_number(section);
    input->last_time = get_number(section);
    input->busy_time = get_number(section);
    if (!section_expect(section, input->first_time <= input->last_time))
        input->first_time = input->last_time = 0;
    read_remarks(builder, section, false);
    read_remarks(builder, section, true);
    input->run_time = section_has_more(section) ? get_number(section) : 0;
    declare_events(reader, section);
    return true;
}
