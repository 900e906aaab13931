#include "analysis/rows/guides.h"

const struct guide_style *guide_style(bool unicode)
{
    static const struct guide_style styles[] = {
        {"| ", "|-", "`-", "v ", "> ", "- ", ". ", "<-", "..."},
        {"│ ", "├─", "└─", "▾ ", "▸ ", "─ ", "· ", "← ", "…"},
    };
    return &styles[unicode];
}

void guides_append(GString *text, const struct guide_style *style, const struct row *row, const bool *goes_on,
                   uint32_t first)
{
    for (uint32_t level = MAX(first, 1); level < row->indent; level++)
        g_string_append(text, goes_on[level] ? style->through : "  ");
    if (row->indent >= MAX(first, 1) && row->continues_run)
        g_string_append(text, row->is_last ? "  " : style->through);
    else if (row->indent >= MAX(first, 1))
        g_string_append(text, row->is_last ? style->last_branch : style->branch);
    if (row->continues_run)
        g_string_append(text, row->can_open && !row->is_open ? style->closed : style->run);
    else if (row->can_open)
        g_string_append(text, row->is_open ? style->open : style->closed);
    else
        g_string_append(text, row->indent ? style->leaf : "  ");
    if (row->is_caller)
        g_string_append(text, style->caller);
}

char *row_title(const struct row *row, const struct guide_style *style)
{
    if (row->kind == ROW_MORE && row->is_own_code)
        return g_strdup_printf("its own code, from %s caller%s", format_count(row->hidden).text,
                               row->hidden == 1 ? "" : "s");
    if (row->kind == ROW_MORE)
        return g_strdup_printf("%s %s more", style->ellipsis, format_count(row->hidden).text);
    if (row->kind == ROW_LINE)
        return g_strdup(row->place[0] ? row->place : "(no line)");
    if (row->kind == ROW_CHAIN && row->is_open)
        return g_strdup_printf("chain of %u", row->chain.length);
    return g_strdup(row->name);
}
