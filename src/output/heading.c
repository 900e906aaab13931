#include "output/heading.h"

#include "analysis/rows/number_text.h"
#include "base/text.h"

static char *describe_side(const struct selection *selection, const struct scale *scale, enum side side)
{
    const struct summary *summary = &selection->snapshot->summary;
    g_autoptr(GString) line = g_string_new(!scale->compares ? "" : side == SIDE_BASE ? "old: " : "new: ");
    /* A differential file holds both sides, as two events. */
    const bool is_paired_base = side == SIDE_BASE && !summary_has_samples(summary, SIDE_BASE);
    for (uint32_t i = 0; i < summary->inputs->len; i++)
        if (summary_input(summary, i)->side == side || is_paired_base)
            g_string_append_printf(line, "%s, ", summary_input(summary, i)->name);
    const struct tally all = selection->unfiltered[side];
    g_string_append_printf(
        line, "%s: %s sample%s, weight %s",
        summary_event(summary, is_paired_base ? summary->base_event : selection->event)->name,
        format_count(all.samples).text, all.samples == 1 ? "" : "s", format_weight(scale, all.weight).text);
    for (uint32_t i = 0; i < selection->scope.filter_count; i++)
        g_string_append_printf(line, "; %s", selection->scope.filters[i]->label);
    if (selection->scope.filter_count)
        g_string_append_printf(
            line, ": %s left",
            format_percent(percent_of((double)scale->whole[side].weight, (double)all.weight)).text);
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
