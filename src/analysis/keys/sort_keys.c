#include "analysis/keys/sort_keys.h"

#include "base/compare.h"

#include <string.h>

enum { SHORTEST_ABBREVIATION = 3 };

static const struct key_descriptor *const descriptors[] = {
    &comm_key,     &pid_key,    &tid_key, &cpu_key,     &label_key,
    &category_key, &symbol_key, &dso_key, &srcline_key, &srcfile_key,
};

struct sort_key sort_key_new(const struct key_descriptor *descriptor, const char *argument)
{
    g_autofree char *name = g_strjoin(":", descriptor->name, argument, NULL);
    return (struct sort_key){descriptor, g_intern_string(name), g_intern_string(argument)};
}

const char *sort_key_title(const struct sort_key *key)
{
    return key->argument ? key->argument : key->descriptor->title;
}

static bool refuse_key(const char *word, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        g_string_append_printf(names, "%s%s%s", i ? ", " : "", descriptors[i]->name,
                               descriptors[i]->takes_argument ? ":KEY" : "");
    return error_set_usage(error, "unknown sort key '%s'; the keys are %s", word, names->str);
}

static bool parse_key(const char *word, struct sort_key *key, GError **error)
{
    const size_t length = strcspn(word, ":");
    const char *argument = word[length] && word[length + 1] ? word + length + 1 : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors) && length >= SHORTEST_ABBREVIATION; i++) {
        if (strncmp(descriptors[i]->name, word, length) == 0 &&
            descriptors[i]->takes_argument == (argument != NULL)) {
            *key = sort_key_new(descriptors[i], argument);
            return true;
        }
    }
    return refuse_key(word, error);
}

static bool add_key(struct sort_keys *sort, struct sort_key key, GError **error)
{
    for (uint32_t i = 0; i < sort->count; i++)
        if (sort->keys[i].name == key.name)
            return true;
    if (sort->count == MOST_SORT_KEYS)
        return error_set_usage(error, "sort takes at most %d keys", MOST_SORT_KEYS);
    sort->keys[sort->count++] = key;
    return true;
}

bool sort_keys_parse(const char *list, struct sort_keys *sort, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    struct sort_keys parsed = {0};
    for (char **word = words; *word; word++) {
        /* perf's users often name these columns, which are always there. */
        if (g_str_equal(*word, "overhead") || g_str_equal(*word, "period") || g_str_equal(*word, "sample"))
            continue;
        struct sort_key key = {0};
        if (!parse_key(*word, &key, error) || !add_key(&parsed, key, error))
            return false;
    }
    if (!parsed.count)
        return error_set_usage(error, "sort needs a key, such as symbol");
    *sort = parsed;
    return true;
}

bool sort_keys_equal(const struct sort_keys *left, const struct sort_keys *right)
{
    return left->count == right->count &&
           memcmp(left->keys, right->keys, left->count * sizeof *left->keys) == 0;
}

bool sort_keys_have(const struct sort_keys *sort, const struct key_descriptor *descriptor)
{
    for (uint32_t i = 0; i < sort->count; i++)
        if (sort->keys[i].descriptor == descriptor)
            return true;
    return false;
}

bool sort_keys_need_details(const struct sort_keys *sort)
{
    for (uint32_t i = 0; i < sort->count; i++)
        if (sort->keys[i].descriptor->needs_details)
            return true;
    return false;
}

uint32_t sort_keys_name_index(const struct sort_keys *sort)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < sort->count; i++)
        best = sort->keys[i].descriptor->name_rank >= sort->keys[best].descriptor->name_rank ? i : best;
    return best;
}

static size_t table_index(const struct key_descriptor *descriptor)
{
    size_t index = 0;
    while (index < G_N_ELEMENTS(descriptors) && descriptors[index] != descriptor)
        index++;
    return index;
}

struct sort_keys sort_keys_part(const struct sort_keys *sort, bool of_sites)
{
    struct sort_keys part = {0};
    /* The last round takes a view's own keys, which are not in the table. */
    for (size_t index = 0; index <= G_N_ELEMENTS(descriptors); index++)
        for (const struct sort_key *key = sort->keys; key < sort->keys + sort->count; key++)
            if (table_index(key->descriptor) == index && (key->descriptor->of_site != NULL) == of_sites)
                part.keys[part.count++] = *key;
    return part;
}

/* A line is ordered by its file and then its number, while the text of a pid is only its digits. */
static int compare_values(const struct key_descriptor *key, const struct key_value *left,
                          const struct key_value *right)
{
    const int by_text = g_strcmp0(left->text, right->text);
    const int by_number = left->is_number && right->is_number ? COMPARE(left->number, right->number)
                                                              : COMPARE(left->is_number, right->is_number);
    return by_number && !(key->of_site && by_text) ? by_number : by_text;
}

int key_values_compare(const struct sort_keys *sort, const struct key_value *left,
                       const struct key_value *right)
{
    int order = 0;
    for (uint32_t i = 0; i < sort->count && !order; i++)
        order = compare_values(sort->keys[i].descriptor, &left[i], &right[i]);
    return order;
}

void key_value_table_init(struct tuple_table *table, const struct sort_keys *sort)
{
    /* Without keys, the table's one element is a value that is not known. */
    const size_t size = MAX(sort->count, 1) * sizeof(struct key_value);
    tuple_table_init(table, size, size);
}
