#include "output/export/export.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

struct folded_writer {
    const struct export_job *job;
    struct export_chains all;
    struct string_pool names; /* as written */
    uint32_t *name_plus_one;  /* by stack view key */
};

static const char *name_of(struct folded_writer *writer, uint32_t key)
{
    if (!writer->name_plus_one[key]) {
        g_autofree char *name = text_printable(stack_view_describe(
            &writer->all.stack_view, writer->job->selection->symbols, writer->all.chains.site_of_key[key]));
        writer->name_plus_one[key] =
            string_pool_number(&writer->names, g_strdelimit(name, ";", ':'), strlen(name)) + 1;
    }
    return string_pool_at(&writer->names, writer->name_plus_one[key] - 1);
}

/* Functions of different modules can share a name, and then their chains share a line. */
static int compare_chains(const void *left_chain, const void *right_chain, void *data)
{
    struct folded_writer *writer = data;
    const struct sequence *left = sequence_table_at(&writer->all.chains.keys, *(const uint32_t *)left_chain);
    const struct sequence *right =
        sequence_table_at(&writer->all.chains.keys, *(const uint32_t *)right_chain);
    for (uint32_t i = 0; i < MIN(left->length, right->length); i++) {
        const int order = left->values[i] == right->values[i]
                              ? 0
                              : strcmp(name_of(writer, left->values[i]), name_of(writer, right->values[i]));
        if (order)
            return order;
    }
    return (left->length > right->length) - (left->length < right->length);
}

static uint64_t value_of(const struct export_job *job, struct tally tally)
{
    return job->values == VALUE_COUNT ? tally.samples : tally.weight;
}

/* The format has no shares, so normalizing makes the base as heavy as the new side. */
static struct number_text format_number(const struct export_job *job, const struct tally *weights,
                                        enum side side)
{
    const struct scale *scale = &job->selection->scale;
    const uint64_t new_whole = value_of(job, scale->whole[SIDE_NEW]);
    uint64_t value = value_of(job, weights[side]);
    if (side == SIDE_BASE && job->query->shape.normalize && value && new_whole)
        value = (uint64_t)roundl((long double)value * new_whole / value_of(job, scale->whole[SIDE_BASE]));
    const uint32_t runs = scale->series[job->query->shape.normalize ? SIDE_NEW : side].run_count;
    const unsigned decimals = job->values == VALUE_COUNT ? 0 : scale->decimals;
    /* Rounding each stack's mean to a whole number would lose the rare stacks. */
    if (runs > 1 && value < UINT64_MAX / 2000)
        return format_exact((value * 1000 + runs / 2) / runs, decimals + 3);
    return format_exact(value / MAX(runs, 1), decimals);
}

/* Whether a line that starts with this name would be read back as a comment, or would lose a backslash. */
static bool needs_backslash(const char *root, uint32_t depth)
{
    return root[strspn(root, "\\")] == '#' && (root[0] == '\\' || root[1] == ' ' || depth == 1);
}

static void write_line(struct folded_writer *writer, uint32_t chain, const struct tally *weights)
{
    const struct export_job *job = writer->job;
    const struct sequence *keys = sequence_table_at(&writer->all.chains.keys, chain);
    if (keys->length && needs_backslash(name_of(writer, keys->values[0]), keys->length))
        putc('\\', job->out);
    for (uint32_t i = 0; i < keys->length; i++) {
        fputs(i ? ";" : "", job->out);
        fputs(name_of(writer, keys->values[i]), job->out);
    }
    for (enum side side = job->selection->scale.compares ? SIDES : SIDE_BASE; side-- > SIDE_NEW;)
        fprintf(job->out, " %s", format_number(job, weights, side).text);
    putc('\n', job->out);
}

void export_write_folded(const struct export_job *job)
{
    struct folded_writer writer = {.job = job};
    export_chains_init(&writer.all, job);
    string_pool_init(&writer.names);
    writer.name_plus_one = g_new0(uint32_t, stack_view_key_count(&writer.all.stack_view));
    const uint32_t chain_count = sequence_table_count(&writer.all.chains.keys);
    g_autofree uint32_t *order = g_new(uint32_t, (size_t)chain_count + 1);
    uint32_t count = 0;
    for (uint32_t chain = 0; chain < chain_count; chain++)
        if (export_keeps_chain(job, &writer.all, chain))
            order[count++] = chain;
    qsort_r(order, count, sizeof *order, compare_chains, &writer);

    for (uint32_t first = 0, end = 0; first < count && !export_should_stop(job); first = end) {
        struct tally weights[SIDES] = {0};
        for (; end < count && (end == first || compare_chains(&order[first], &order[end], &writer) == 0);
             end++)
            for (int side = 0; side < (job->selection->scale.compares ? SIDES : 1); side++)
                tally_add(&weights[side], chains_weights(&writer.all.chains, order[end])[side]);
        write_line(&writer, order[first], weights);
    }
    g_free(writer.name_plus_one);
    string_pool_deinit(&writer.names);
    export_chains_deinit(&writer.all);
}
