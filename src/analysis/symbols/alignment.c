#include "analysis/symbols/alignment.h"

static guint hash_base(const void *key)
{
    const struct file_alignment *file = key;
    return g_str_hash(file->base.file) ^ file->base.module.index;
}

static gboolean have_one_base(const void *left_file, const void *right_file)
{
    const struct file_alignment *left = left_file;
    const struct file_alignment *right = right_file;
    return left->base.module.index == right->base.module.index &&
           g_str_equal(left->base.file, right->base.file);
}

static void free_file(void *data)
{
    struct file_alignment *file = data;
    g_free(file->pairs.new_of_base);
    g_free(file->pairs.base_of_new);
    g_hash_table_unref(file->moves);
    g_free(file);
}

struct alignment *alignment_new(void)
{
    const struct alignment alignment = {g_hash_table_new_full(hash_base, have_one_base, free_file, NULL),
                                        g_hash_table_new(g_str_hash, g_str_equal)};
    return g_memdup2(&alignment, sizeof alignment);
}

void alignment_free(struct alignment *alignment)
{
    g_hash_table_unref(alignment->by_new_file);
    g_hash_table_unref(alignment->by_base);
    g_free(alignment);
}

struct file_alignment *alignment_add(struct alignment *alignment, struct source_position base,
                                     struct source_position now)
{
    struct file_alignment *file = g_new(struct file_alignment, 1);
    *file = (struct file_alignment){base, now, .moves = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_hash_table_add(alignment->by_base, file);
    if (!alignment_of_new(alignment, now.file))
        g_hash_table_insert(alignment->by_new_file, (void *)now.file, file);
    return file;
}

const struct file_alignment *alignment_of_base(const struct alignment *alignment, module_id module,
                                               const char *file)
{
    const struct file_alignment wanted = {.base = {file, .module = module}};
    return alignment && file ? g_hash_table_lookup(alignment->by_base, &wanted) : NULL;
}

const struct file_alignment *alignment_of_new(const struct alignment *alignment, const char *file)
{
    return alignment && file ? g_hash_table_lookup(alignment->by_new_file, file) : NULL;
}

static const struct function_move *move_of(const struct file_alignment *file, function_id function)
{
    return g_hash_table_lookup(file->moves, GUINT_TO_POINTER(function.index));
}

/* Code from above a function, such as a macro's, has no position in it. */
static uint32_t shift(uint32_t line, uint32_t from_start, uint32_t to_start)
{
    return line >= from_start ? line - from_start + to_start : 0;
}

uint32_t file_alignment_new_line(const struct file_alignment *file, function_id function, uint32_t base_line)
{
    if (file->method == ALIGNED_BY_NUMBER)
        return base_line;
    if (file->method == ALIGNED_BY_TEXT)
        return base_line <= file->pairs.base_count ? file->pairs.new_of_base[base_line] : 0;
    const struct function_move *move = move_of(file, function);
    const uint32_t line = move ? shift(base_line, move->base_start, move->new_start) : 0;
    return line && line <= move->new_end ? line : 0;
}

uint32_t file_alignment_base_line(const struct file_alignment *file, function_id function, uint32_t new_line)
{
    if (file->method == ALIGNED_BY_NUMBER)
        return new_line;
    if (file->method == ALIGNED_BY_TEXT)
        return new_line <= file->pairs.new_count ? file->pairs.base_of_new[new_line] : 0;
    const struct function_move *move = move_of(file, function);
    const int64_t line = move ? (int64_t)new_line - move->new_start + move->base_start : 0;
    return line > 0 ? (uint32_t)line : 0;
}
