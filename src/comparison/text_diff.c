#include "comparison/text_diff.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool texts_are_equal(const struct source_file *base, const struct source_file *now)
{
    bool are_equal = base->line_count == now->line_count;
    for (uint32_t i = 0; are_equal && i < base->line_count; i++)
        are_equal = g_str_equal(base->lines[i].text, now->lines[i].text);
    return are_equal;
}

/* A text may come from a saved profile, and source may be private, so it goes into no file on disk. */
static FILE *copy_to_memory(const struct source_file *file)
{
    const int descriptor = memfd_create("source", MFD_CLOEXEC);
    FILE *copy = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    for (uint32_t i = 0; copy && i < file->line_count; i++)
        fprintf(copy, "%s\n", file->lines[i].text);
    if (copy && (fflush(copy) != 0 || ferror(copy) || fseek(copy, 0, SEEK_SET) != 0))
        g_clear_pointer(&copy, fclose);
    return copy;
}

/* One character for each line: '=' if both texts have it, '-' if it was removed and '+' if it was added. */
static char *run_diff(FILE *base, FILE *now)
{
    g_autofree char *base_path = g_strdup_printf("/proc/self/fd/%d", fileno(base));
    g_autofree char *new_path = g_strdup_printf("/proc/self/fd/%d", fileno(now));
    const char *const words[] = {"diff",
                                 "--text",
                                 "--ignore-all-space",
                                 "--unchanged-line-format==",
                                 "--old-line-format=-",
                                 "--new-line-format=+",
                                 base_path,
                                 new_path,
                                 NULL};
    const int passed[] = {fileno(base), fileno(now)};
    int output;
    if (!g_spawn_async_with_pipes_and_fds(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                                          NULL, NULL, -1, -1, -1, passed, passed, G_N_ELEMENTS(passed), NULL,
                                          NULL, &output, NULL, NULL))
        return NULL;
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(output);
    g_io_channel_set_close_on_unref(channel, TRUE);
    char *script = NULL;
    size_t size;
    g_io_channel_read_to_end(channel, &script, &size, NULL);
    return script;
}

/* False unless the script accounts for every line of both texts, which it does not if `diff` failed. */
static bool follow_script(const char *script, struct line_pairs *pairs)
{
    uint32_t base = 0;
    uint32_t now = 0;
    for (; *script; script++) {
        base += *script != '+';
        now += *script != '-';
        if (!strchr("=+-", *script) || base > pairs->base_count || now > pairs->new_count)
            return false;
        if (*script == '=') {
            pairs->new_of_base[base] = now;
            pairs->base_of_new[now] = base;
        }
    }
    return base == pairs->base_count && now == pairs->new_count;
}

bool text_diff(const struct source_file *base, const struct source_file *now, struct line_pairs *pairs)
{
    *pairs = (struct line_pairs){base->line_count, now->line_count, g_new0(uint32_t, base->line_count + 1),
                                 g_new0(uint32_t, now->line_count + 1)};
    FILE *base_copy = copy_to_memory(base);
    FILE *new_copy = copy_to_memory(now);
    g_autofree char *script = base_copy && new_copy ? run_diff(base_copy, new_copy) : NULL;
    g_clear_pointer(&base_copy, fclose);
    g_clear_pointer(&new_copy, fclose);
    return script && follow_script(script, pairs);
}
