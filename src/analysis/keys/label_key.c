/* The key `label:KEY`: the value of one of a sample's labels. */
#include "analysis/keys/sort_keys.h"

#include "analysis/symbols/frame_symbols.h"

enum { LABEL_WIDTH = 20 };

struct label_search {
    const char *key;
    GString *values;
    uint32_t count;
    bool is_number;
};

/* pprof lets a key have several values. A sample is still in one row, which lists them. */
static bool take_label(void *data, const struct label *label)
{
    struct label_search *search = data;
    if (g_str_equal(label->key, search->key)) {
        search->is_number = label->is_number && !search->count;
        g_string_append(g_string_append(search->values, search->count++ ? ", " : ""), label->value);
    }
    return true;
}

static struct key_value label_of(struct sample_facts facts, const char *key)
{
    g_autoptr(GString) values = g_string_new(NULL);
    struct label_search search = {key, .values = values};
    label_set_visit(facts.snapshot->labels, facts.context->labels, take_label, &search);
    if (!search.count)
        return (struct key_value){0};
    return (struct key_value){string_pool_add(&facts.symbols->strings, values->str),
                              search.is_number ? g_ascii_strtoll(values->str, NULL, 10) : 0,
                              .is_number = search.is_number};
}

const struct key_descriptor label_key = {"label", "Label", LABEL_WIDTH, .takes_argument = true,
                                         .of_sample = label_of};
