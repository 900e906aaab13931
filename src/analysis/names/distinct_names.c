#include "analysis/names/distinct_names.h"

#include "analysis/names/name_syntax.h"
#include "analysis/names/short_name.h"
#include "base/containers/string_pool.h"
#include "base/hash.h"

#include <glib.h>
#include <string.h>

/* Names that this many words do not tell apart are numbered. */
enum { MOST_TAG_WORDS = 2 };

/* The names that have one short form. */
struct group {
    const char *short_form;
    GPtrArray *members; /* struct member */
    bool has_tags;      /* they are chosen on demand, and again when the group has grown */
};

struct member {
    const char *name;
    const char *shown;
    struct group *group;
};

struct distinct_names {
    GHashTable *members; /* by name */
    GHashTable *groups;  /* by short form */
    struct string_pool texts;
    /* A name of one word becomes a member only if another name is shortened to it, which is rare. */
    GPtrArray *words;
    guint checked_words; /* so many have been looked for among the groups that there are now */
};

/* A member while its tag is being chosen. */
struct candidate {
    struct member *member;
    GPtrArray *words; /* the distinct words of its name, in order */
    GString *tag;
};

static guint hash_text(const void *text)
{
    return (guint)hash_bytes(text, strlen(text));
}

static void group_free(void *data)
{
    struct group *group = data;
    g_ptr_array_unref(group->members);
    g_free(group);
}

struct distinct_names *distinct_names_new(void)
{
    struct distinct_names *names = g_new(struct distinct_names, 1);
    *names =
        (struct distinct_names){.members = g_hash_table_new_full(hash_text, g_str_equal, NULL, g_free),
                                .groups = g_hash_table_new_full(hash_text, g_str_equal, NULL, group_free)};
    string_pool_init(&names->texts);
    names->words = g_ptr_array_new();
    return names;
}

void distinct_names_free(struct distinct_names *names)
{
    g_hash_table_unref(names->members);
    g_hash_table_unref(names->groups);
    g_ptr_array_unref(names->words);
    string_pool_deinit(&names->texts);
    g_free(names);
}

static struct group *group_of(struct distinct_names *names, const char *name)
{
    g_autofree char *short_form = name_short(name);
    struct group *group = g_hash_table_lookup(names->groups, short_form);
    if (!group) {
        group = g_new(struct group, 1);
        *group = (struct group){string_pool_add(&names->texts, short_form), g_ptr_array_new(), false};
        g_hash_table_insert(names->groups, (void *)group->short_form, group);
        names->checked_words = name_is_one_word(short_form) ? 0 : names->checked_words;
    }
    return group;
}

static struct member *member_of(struct distinct_names *names, const char *name)
{
    struct member *member = g_hash_table_lookup(names->members, name);
    if (member)
        return member;
    struct group *group = group_of(names, name);
    member = g_new(struct member, 1);
    *member = (struct member){name, group->short_form, group};
    g_hash_table_insert(names->members, (void *)name, member);
    g_ptr_array_add(group->members, member);
    group->has_tags = group->members->len == 1;
    return member;
}

void distinct_names_add(struct distinct_names *names, const char *name)
{
    if (name_is_one_word(name))
        g_ptr_array_add(names->words, (void *)name);
    else
        member_of(names, name);
}

static void join_words_to_groups(struct distinct_names *names)
{
    for (; names->checked_words < names->words->len; names->checked_words++)
        if (g_hash_table_contains(names->groups, names->words->pdata[names->checked_words]))
            member_of(names, names->words->pdata[names->checked_words]);
}

/* The words are interned in `pool`, so equal words are equal pointers. A closure's `#2` is a word too. */
static GPtrArray *split_words(const char *name, struct string_pool *pool)
{
    GPtrArray *words = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *at = name; *at || word->len; at += *at != '\0') {
        if (name_is_word_character(*at) || *at == '#') {
            g_string_append_c(word, *at);
        } else if (word->len) {
            void *interned = (void *)string_pool_add(pool, word->str);
            if (g_hash_table_add(seen, interned))
                g_ptr_array_add(words, interned);
            g_string_truncate(word, 0);
        }
    }
    return words;
}

/* Among equally rare words, a type of the user's says more than a namespace or a library's internals. */
static int word_worth(const char *word)
{
    static const char *const COMMON[] = {"std", "core", "alloc", "const", "as", "impl", "for", "mut", NULL};
    if (word[0] == '_' || g_strv_contains(COMMON, word))
        return 0;
    return g_ascii_isdigit(word[0]) ? 1 : g_ascii_isupper(word[0]) ? 3 : 2;
}

static guint count_of(GHashTable *counts, const char *word)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, word));
}

/* NULL if all `rivals` have every word of it. */
static const char *rarest_word(const struct candidate *candidate, GHashTable *counts, guint rivals)
{
    const char *rarest = NULL;
    guint least = rivals;
    for (guint i = 0; i < candidate->words->len; i++) {
        const char *word = candidate->words->pdata[i];
        const guint count = count_of(counts, word);
        if (count < least || (rarest && count == least && word_worth(word) > word_worth(rarest))) {
            rarest = word;
            least = count;
        }
    }
    return rarest;
}

static void extend_tag(struct candidate *candidate, const char *word)
{
    g_string_append_printf(candidate->tag, "%s%s", candidate->tag->len ? " " : "", word);
}

static void add_rarest_words(struct candidate *alike, guint count)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; j < alike[i].words->len; j++) {
            char *word = alike[i].words->pdata[j];
            g_hash_table_insert(counts, word, GUINT_TO_POINTER(count_of(counts, word) + 1));
        }
    }
    for (guint i = 0; i < count; i++) {
        const char *word = rarest_word(&alike[i], counts, count);
        if (word)
            extend_tag(&alike[i], word);
    }
}

/* The full stop cannot be in a word, so a numbered tag equals no other. */
static void add_numbers(struct candidate *alike, guint count)
{
    for (guint i = 0; i < count; i++) {
        g_autofree char *number = g_strdup_printf("no.%u", i + 1);
        extend_tag(&alike[i], number);
    }
}

static int compare_candidates(const void *left_candidate, const void *right_candidate)
{
    const struct candidate *left = left_candidate;
    const struct candidate *right = right_candidate;
    const int order = strcmp(left->tag->str, right->tag->str);
    return order ? order : strcmp(left->member->name, right->member->name);
}

/* Calls `extend` on each run of candidates that still have the same tag. */
static void extend_equal_tags(struct candidate *candidates, guint count,
                              void (*extend)(struct candidate *alike, guint count))
{
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && g_string_equal(candidates[end].tag, candidates[first].tag))
            end++;
        if (end - first > 1)
            extend(candidates + first, end - first);
    }
}

static void show_with_tag(struct distinct_names *names, struct member *member, const char *tag)
{
    const char *short_form = member->group->short_form;
    g_autofree char *shown = tag[0] ? g_strdup_printf("%s [%s]", short_form, tag) : g_strdup(short_form);
    member->shown = string_pool_add(&names->texts, shown);
}

static void choose_tags(struct distinct_names *names, struct group *group)
{
    const guint count = group->members->len;
    g_autofree struct candidate *candidates = g_new(struct candidate, count);
    for (guint i = 0; i < count; i++) {
        struct member *member = group->members->pdata[i];
        candidates[i] =
            (struct candidate){member, split_words(member->name, &names->texts), g_string_new(NULL)};
    }
    for (int round = 0; round < MOST_TAG_WORDS; round++)
        extend_equal_tags(candidates, count, add_rarest_words);
    extend_equal_tags(candidates, count, add_numbers);
    for (guint i = 0; i < count; i++) {
        show_with_tag(names, candidates[i].member, candidates[i].tag->str);
        g_ptr_array_unref(candidates[i].words);
        g_string_free(candidates[i].tag, TRUE);
    }
    group->has_tags = true;
}

const char *distinct_names_get(struct distinct_names *names, const char *name)
{
    if (name_is_one_word(name) && !g_hash_table_contains(names->groups, name))
        return name;
    const struct member *member = member_of(names, name);
    join_words_to_groups(names);
    if (!member->group->has_tags)
        choose_tags(names, member->group);
    return member->shown;
}
