#include "output/heading.h"

#include "analysis/rows/number_text.h"
#include "analysis/selection/events.h"
#include "base/text.h"

static char *describe_side(const struct selection *selection, const struct scale *scale, enum side side)
{
    const struct summary *summary = &selection->snapshot->summary;
    g_autoptr(GString) line = g_string_new(!scale->compares ? "" : side == SIDE_BASE ? "old: " : "new: ");
    /* A differential file holds both sides, as two events. */
    const bool is_paired_base = side == SIDE_BASE && scale_base_is_event(scale);
    const uint32_t runs = scale->series[side].run_count;
    for (uint32_t i = 0, listed = 0; i < summary->inputs->len && !(runs && listed); i++) {
        if (summary_input(summary, i)->side != side && !is_paired_base)
            continue;
        g_string_append_printf(line, "%s%s", summary_input(summary, i)->name, runs > 1 ? " " : ", ");
        listed++;
    }
    if (runs > 1)
        g_string_append_printf(line, "and %u more run%s, ", runs - 1, runs > 2 ? "s" : "");
    const struct tally all = selection->unfiltered[side];
    g_string_append_printf(line, "%s: %s sample%s, %sweight %s", scale->series[side].event_name,
                           format_count(all.samples).text, all.samples == 1 ? "" : "s",
                           runs > 1 ? "mean " : "", format_side_weight(scale, side, all.weight).text);
    const size_t unfiltered_length = line->len;
    for (uint32_t i = 0; i < selection->scope.filter_count; i++)
        if (selection->scope.filters[i]->effect != DECIDES_MY_CODE)
            g_string_append_printf(line, "; %s", selection->scope.filters[i]->label);
    if (line->len > unfiltered_length)
        g_string_append_printf(
            line, ": %s left",
            format_percent(percent_of((double)scale->whole[side].weight, (double)all.weight)).text);
    const struct scale plain = scale_unnormalized(scale);
    if (scale->compares && side == SIDE_NEW)
        g_string_append_printf(line, "; change %s", format_own_change(&plain, plain.whole).text);
    return text_printable(line->str);
}

GStrv heading_lines(const struct selection *selection, const struct scale *scale)
{
    GStrv lines = g_new0(char *, SIDES + 1);
    if (scale->compares)
        lines[0] = describe_side(selection, scale, SIDE_BASE);
    lines[scale->compares] = describe_side(selection, scale, SIDE_NEW);
    return lines;
}
