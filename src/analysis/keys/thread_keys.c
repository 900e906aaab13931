/* The keys that say which thread took a sample, and on which CPU. */
#include "analysis/keys/sort_keys.h"

#include "analysis/symbols/frame_symbols.h"

enum { NAME_WIDTH = 16, NUMBER_WIDTH = 7 };

static struct key_value number_value(struct sample_facts facts, int32_t number, uint32_t input)
{
    if (number == UNKNOWN_NUMBER)
        return (struct key_value){.input = input};
    return (struct key_value){string_pool_printf(&facts.symbols->strings, "%d", number), number, true, input};
}

static struct key_value comm_of(struct sample_facts facts, const char *argument G_GNUC_UNUSED)
{
    return (struct key_value){
        .text = frame_symbols_thread_name(facts.symbols, facts.context->comm, facts.context->tid)};
}

static struct key_value pid_of(struct sample_facts facts, const char *argument G_GNUC_UNUSED)
{
    return number_value(facts, facts.context->pid, facts.context->input);
}

static struct key_value tid_of(struct sample_facts facts, const char *argument G_GNUC_UNUSED)
{
    return number_value(facts, facts.context->tid, facts.context->input);
}

static struct key_value cpu_of(struct sample_facts facts, const char *argument G_GNUC_UNUSED)
{
    return number_value(facts, facts.context->cpu, 0);
}

const struct key_descriptor comm_key = {"comm", "Thread", NAME_WIDTH, .of_sample = comm_of};
const struct key_descriptor pid_key = {"pid", "PID", NUMBER_WIDTH, .of_sample = pid_of};
const struct key_descriptor tid_key = {"tid", "TID", NUMBER_WIDTH, .of_sample = tid_of};
const struct key_descriptor cpu_key = {"cpu", "CPU", NUMBER_WIDTH, .of_sample = cpu_of};
