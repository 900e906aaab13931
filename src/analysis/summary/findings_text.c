#include "analysis/summary/findings_text.h"

#include "analysis/names/short_name.h"
#include "base/text.h"
#include "profile/event_name.h"
#include "profile/sample_states.h"
#include "profile/thread_history.h"

#include <math.h>
#include <string.h>

enum { FINDING_INDENT = 10, NARROWEST_TEXT = 20, FEW_SAMPLES = 200 };

/* Shares under this are left out of a sentence. */
static const double least_percent = 1;
static const double least_callee_percent = 10;

struct summary_writer {
    const struct findings *findings;
    const struct summary_layout *layout;
    const char *ellipsis;
    GArray *lines;
    uint32_t finding;
};

static int room_after(const struct summary_writer *writer, int indent)
{
    return MAX(writer->layout->width - indent, NARROWEST_TEXT);
}

static void add_line(struct summary_writer *writer, enum summary_line_kind kind, int indent, const char *text,
                     int length)
{
    const struct summary_line line = {kind, writer->finding,
                                      g_strchomp(g_strdup_printf("%*s%.*s", indent, "", length, text))};
    g_array_append_val(writer->lines, line);
}

static void add_blank(struct summary_writer *writer)
{
    add_line(writer, SUMMARY_PLAIN, 0, "", 0);
}

static void add_paragraph(struct summary_writer *writer, enum summary_line_kind kind, int indent,
                          const char *text)
{
    g_autofree char *printable = text_printable(text);
    for (const char *start = printable; *start;) {
        const char *end = text_find_break(start, room_after(writer, indent));
        add_line(writer, kind, indent, start, (int)(end - start));
        start = end;
    }
}

static void add_one_line(struct summary_writer *writer, enum summary_line_kind kind, int indent,
                         const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *fitted = text_elide(printable, room_after(writer, indent), writer->ellipsis);
    add_line(writer, kind, indent, fitted, (int)strlen(fitted));
}

static char *fit_name(const char *name, int width, const char *ellipsis)
{
    g_autofree char *printable = text_printable(name);
    return name_fit(printable, width, ellipsis);
}

/* "lock" for "[waiting: lock]". */
static void append_wait_reason(GString *text, const char *frame)
{
    const char *reason =
        frame + (g_str_has_prefix(frame, WAITING_FRAME_PREFIX) ? strlen(WAITING_FRAME_PREFIX) : 0);
    g_string_append_len(text, reason, (gssize)strcspn(reason, "]"));
}

static void append_shares(GString *text, const struct named_share *shares)
{
    for (const struct named_share *share = shares;
         share->name && (share == shares || share->percent >= least_percent); share++) {
        g_string_append(text, share == shares ? "" : ", ");
        append_wait_reason(text, share->name);
        g_string_append_printf(text, " %s", format_percent(share->percent).text);
    }
    g_string_append_c(text, '.');
}

static void append_filters(GString *text, const struct scope *scope)
{
    for (uint32_t i = 0; i < scope->filter_count; i++)
        if (scope->filters[i]->effect != DECIDES_MY_CODE)
            g_string_append_printf(text, "; %s", scope->filters[i]->label);
}

static bool is_on_critical_path(const struct findings *findings)
{
    return g_str_equal(findings->scale.series->event_name, CRITICAL_PATH_EVENT);
}

static void describe_overall_change(struct summary_writer *writer)
{
    const struct scale scale = scale_unnormalized(&writer->findings->scale);
    const struct number_text change = format_own_change(&scale, scale.whole);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "In all, %s went from %s to %s", scale.series->event_name,
                    format_side_weight(&scale, SIDE_BASE, scale.whole[SIDE_BASE].weight).text,
                    format_side_weight(&scale, SIDE_NEW, scale.whole[SIDE_NEW].weight).text);
    if (scale_change(&scale, scale.whole) != 0)
        g_string_append_printf(text, ": %s%s", change.text + (change.text[0] == '~'),
                               change.text[0] == '~' ? ", which chance could explain" : "");
    append_filters(text, &writer->findings->query.scope);
    g_string_append_c(text, '.');
    /* Samples can miss a change, as one in waiting, or in what runs side by side. */
    const struct findings *findings = writer->findings;
    if (findings->seconds > 0 && findings->base_seconds > 0 && !is_on_critical_path(findings))
        g_string_append_printf(text, " The run went from %s to %s.",
                               format_duration(findings->base_seconds * 1e9).text,
                               format_duration(findings->seconds * 1e9).text);
    add_paragraph(writer, SUMMARY_HEADING, 0, text->str);
    if (scale_run_count(&scale) > SIDES)
        g_string_printf(text, "These are the means of %u old and %u new runs.",
                        scale.series[SIDE_BASE].run_count, scale.series[SIDE_NEW].run_count);
    else
        g_string_assign(
            text, "One run a side cannot show how much runs differ; give several, as OLD... --vs NEW...");
    add_paragraph(writer, SUMMARY_PLAIN, 0, text->str);
}

static void describe_run(struct summary_writer *writer)
{
    const struct findings *findings = writer->findings;
    const struct tally whole = findings->scale.whole[SIDE_NEW];
    g_autoptr(GString) text = g_string_new(NULL);
    if (findings->seconds > 0)
        g_string_append_printf(text, "Ran for %s", format_duration(findings->seconds * 1e9).text);
    if (findings->cores_busy > 0)
        g_string_append_printf(text, ", with %.2f cores busy on average", findings->cores_busy);
    g_string_append_printf(text, "%sShares are of %s: %s in %s sample%s", findings->seconds > 0 ? ". " : "",
                           findings->scale.series->event_name,
                           format_weight(&findings->scale, whole.weight).text,
                           format_count(whole.samples).text, whole.samples == 1 ? "" : "s");
    append_filters(text, &findings->query.scope);
    g_string_append(text, whole.samples && whole.samples < FEW_SAMPLES && !findings->scale.weighs_samples &&
                                  !findings->waits->name
                              ? ", so they are rough."
                              : ".");
    add_paragraph(writer, SUMMARY_PLAIN, 0, text->str);
}

static void describe_waiting(struct summary_writer *writer)
{
    const struct findings *findings = writer->findings;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Waiting is %s of %s%s: ", format_percent(findings->waiting_percent).text,
                    findings->scale.compares ? "the new " : "", findings->scale.series->event_name);
    append_shares(text, findings->waits);
    add_paragraph(writer, SUMMARY_HEADING, 0, text->str);
}

static void describe_categories(struct summary_writer *writer)
{
    const struct findings *findings = writer->findings;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_assign(text, findings->scale.compares ? "The new profile by category: " : "By category: ");
    append_shares(text, findings->categories);
    if (event_name_skips_kernel(findings->scale.series->event_name))
        g_string_append(text, " The kernel is not sampled.");
    if (findings->categories->name)
        add_paragraph(writer, SUMMARY_PLAIN, 0, text->str);
}

char *line_costs_describe(const struct line_costs *costs, int most_callee_width, const char *ellipsis)
{
    GString *text = g_string_new(NULL);
    if (costs->callee && costs->callee_percent >= least_callee_percent) {
        g_autofree char *callee = fit_name(costs->short_callee, most_callee_width, ellipsis);
        g_string_append_printf(text, "%s %.0f%%", callee, costs->callee_percent);
    }
    if (costs->category != CATEGORY_COMPUTE) {
        g_string_append_printf(text, "%s%s %.0f%%", text->len ? ", " : "", category_name(costs->category),
                               costs->category_percent);
        if (costs->category == CATEGORY_WAITING && costs->wait) {
            append_wait_reason(g_string_append(text, " ("), costs->wait);
            g_string_append_c(text, ')');
        }
    }
    return g_string_free(text, FALSE);
}

static void describe_callers(struct summary_writer *writer, const struct finding *finding)
{
    const int room = room_after(writer, FINDING_INDENT);
    const char *arrow = writer->layout->unicode ? " ← " : " <- ";
    g_autoptr(GString) text = g_string_new(NULL);
    if (finding->callers_percent < 99.5)
        g_string_printf(text, "%.0f%% of it is ", finding->callers_percent);
    g_string_append(text, "called from ");
    uint32_t shown = 0;
    for (; shown < finding->caller_count; shown++) {
        g_autofree char *name = fit_name(finding->callers[shown], room / 3, writer->ellipsis);
        if (shown &&
            text_width(text->str) + text_width(name) + 2 * text_width(arrow) + text_width(writer->ellipsis) >
                room)
            break;
        g_string_append(g_string_append(text, shown ? arrow : ""), name);
    }
    if (shown < finding->caller_count || finding->has_more_callers)
        g_string_append(g_string_append(text, arrow), writer->ellipsis);
    add_one_line(writer, SUMMARY_DETAIL, FINDING_INDENT, text->str);
}

/* An edited line is one that went and one that came, so only its function tells what the edit did. */
static void describe_change(struct summary_writer *writer, const struct finding *finding)
{
    const struct scale *scale = &writer->findings->scale;
    const struct tally *self = finding->row.cost.self;
    const enum value_style style = scale_change_style(scale, VALUE_PERIOD);
    const struct number_text old = format_value(scale, style, self, SIDE_BASE);
    const struct number_text now = format_value(scale, style, self, SIDE_NEW);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "from %s to %s, which is %s of the whole", old.text[0] ? old.text : "nothing",
                    now.text[0] ? now.text : "nothing", format_change(scale, VALUE_PERCENT, self).text);
    if (memcmp(self, finding->of_function.self, SIDES * sizeof *self) != 0)
        g_string_append_printf(text, "; all lines of the function: %s",
                               format_own_change(scale, finding->of_function.self).text);
    add_one_line(writer, SUMMARY_DETAIL, FINDING_INDENT, text->str);
}

static void describe_finding(struct summary_writer *writer, const struct finding *finding)
{
    const struct row *row = &finding->row;
    const int room = room_after(writer, FINDING_INDENT);
    g_autofree char *place = row->place ? g_strconcat(row->place, " in ", NULL) : g_strdup("");
    g_autofree char *name =
        fit_name(row->short_name, MAX(room - text_printable_width(place), NARROWEST_TEXT), writer->ellipsis);
    const struct scale *scale = &writer->findings->scale;
    const struct number_text share =
        scale->compares ? format_own_change(scale, row->cost.self) : format_percent(row->percent);
    g_autofree char *title = g_strdup_printf("%u. %6s %s%s", writer->finding + 1, share.text, place, name);
    add_one_line(writer, SUMMARY_FINDING, 0, title);
    if (writer->layout->source_lines[writer->finding])
        add_one_line(writer, SUMMARY_SOURCE, FINDING_INDENT, writer->layout->source_lines[writer->finding]);
    if (scale->compares)
        describe_change(writer, finding);
    g_autofree char *costs = line_costs_describe(row->line, room / 2, writer->ellipsis);
    g_autofree char *spent = g_strconcat(g_str_has_prefix(costs, "waiting ") ? "" : "spent in ", costs, NULL);
    if (costs[0])
        add_one_line(writer, SUMMARY_DETAIL, FINDING_INDENT, spent);
    if (finding->caller_count)
        describe_callers(writer, finding);
}

static char *heading_of_findings(const struct findings *findings)
{
    if (!findings->count)
        return g_strdup("No sample is in your code.");
    if (findings->is_scattered)
        return g_strdup(
            "Your costliest code has no names, so one hot function may be spread over many rows.");
    const char *what = findings->items->row.place ? "line" : "function";
    if (findings->is_flat)
        return g_strdup_printf("The profile is flat: no %s of yours has more than %s, "
                               "and it takes %s to reach half of your code's share.",
                               what, format_percent(ceil(findings->items->row.percent * 10 - 1e-9) / 10).text,
                               format_count(findings->lines_for_half).text);
    return g_strdup_printf("Your costliest %ss, with the libraries that they call. "
                           "A share is the most that a change can save.",
                           what);
}

static void describe_findings(struct summary_writer *writer)
{
    const struct findings *findings = writer->findings;
    g_autofree char *heading = heading_of_findings(findings);
    add_blank(writer);
    add_paragraph(writer, SUMMARY_HEADING, 0, heading);
    for (writer->finding = 0; writer->finding < findings->count; writer->finding++)
        describe_finding(writer, &findings->items[writer->finding]);
    writer->finding = NO_INDEX;
}

static void describe_changes(struct summary_writer *writer)
{
    const struct findings *findings = writer->findings;
    const bool is_time = findings->scale.unit == UNIT_NANOSECONDS && !findings->scale.is_normalized;
    static const char *const headings[][2] = {
        {"What shrank:", "What grew:"},
        {"What got faster:", "What got slower:"},
        {"What got faster, or left the critical path:", "What got slower, or joined the critical path:"}};
    const unsigned kind = is_time + (is_time && is_on_critical_path(findings));
    const char *last_heading = NULL;
    for (uint32_t i = 0; i < findings->count; i++) {
        const char *heading =
            headings[kind][scale_change(&findings->scale, findings->items[i].row.cost.self) > 0];
        if (heading != last_heading) {
            add_blank(writer);
            add_paragraph(writer, SUMMARY_HEADING, 0, heading);
        }
        last_heading = heading;
        writer->finding = i;
        describe_finding(writer, &findings->items[i]);
        writer->finding = NO_INDEX;
    }
    if (findings->count)
        return;
    add_blank(writer);
    add_paragraph(writer, SUMMARY_HEADING, 0,
                  "Nothing in your code changed by more than noise and by 0.5% of the whole.");
}

static void describe_my_code(struct summary_writer *writer)
{
    const struct findings *findings = writer->findings;
    g_autoptr(GString) text = g_string_new(findings->my_code);
    if (findings->my_percent > 0 && findings->my_percent <= 100 - least_percent)
        g_string_append_printf(text, " %s has none of it in the stack.",
                               format_percent(100 - findings->my_percent).text);
    add_blank(writer);
    add_paragraph(writer, SUMMARY_PLAIN, 0, text->str);
}

static void describe_notes(struct summary_writer *writer)
{
    const uint32_t most = writer->layout->most_lines;
    for (const char *const *note = writer->layout->notes; note && *note; note++) {
        g_autofree char *text = g_strconcat("Note: ", *note, NULL);
        if (g_strcmp0(*note, writer->layout->waiting_note) != 0)
            add_paragraph(writer, SUMMARY_NOTE, 0, text);
    }
    if (most && writer->lines->len > most) {
        g_array_set_size(writer->lines, most - 1);
        add_one_line(writer, SUMMARY_NOTE, 0, "There is more; `callgrove info` prints all the notes.");
    }
}

/* Where the run mostly waited, that comes first, since no line's processor time would explain its length. */
static void describe_opening(struct summary_writer *writer)
{
    const struct findings *findings = writer->findings;
    const bool leads_with_waits = findings->waiting_percent >= 50 && !findings->scale.compares;
    if (findings->scale.compares)
        describe_overall_change(writer);
    if (writer->layout->waiting_note)
        add_paragraph(writer, SUMMARY_HEADING, 0, writer->layout->waiting_note);
    if (leads_with_waits)
        describe_waiting(writer);
    if (!findings->scale.compares)
        describe_run(writer);
    if (!leads_with_waits && findings->waiting_percent >= least_callee_percent)
        describe_waiting(writer);
}

static void clear_line(void *line)
{
    g_free(((struct summary_line *)line)->text);
}

GArray *findings_to_text(const struct findings *findings, const struct summary_layout *layout)
{
    struct summary_writer writer = {findings, layout, layout->unicode ? "…" : "...",
                                    g_array_new(FALSE, FALSE, sizeof(struct summary_line)), NO_INDEX};
    g_array_set_clear_func(writer.lines, clear_line);
    describe_opening(&writer);
    describe_categories(&writer);
    (findings->scale.compares ? describe_changes : describe_findings)(&writer);
    describe_my_code(&writer);
    describe_notes(&writer);
    return writer.lines;
}
