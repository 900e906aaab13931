#include "cli/call_graph_option.h"

enum word_kind { WORD_MODE, WORD_ORDER, WORD_KEY, WORD_VALUE, WORD_BRANCH };

static const struct {
    const char *word;
    enum word_kind kind;
    int value;
} known_words[] = {
    {"fractal", WORD_MODE, GRAPH_RELATIVE}, {"graph-rel", WORD_MODE, GRAPH_RELATIVE},
    {"graph", WORD_MODE, GRAPH_ABSOLUTE},   {"graph-abs", WORD_MODE, GRAPH_ABSOLUTE},
    {"flat", WORD_MODE, GRAPH_FLAT},        {"folded", WORD_MODE, GRAPH_FOLDED},
    {"none", WORD_MODE, GRAPH_NONE},        {"callee", WORD_ORDER, TOWARD_CALLERS},
    {"caller", WORD_ORDER, TOWARD_CALLEES}, {"function", WORD_KEY, KEY_FUNCTION},
    {"srcline", WORD_KEY, KEY_LINE},        {"address", WORD_KEY, KEY_ADDRESS},
    {"percent", WORD_VALUE, VALUE_PERCENT}, {"period", WORD_VALUE, VALUE_PERIOD},
    {"count", WORD_VALUE, VALUE_COUNT},     {"branch", WORD_BRANCH, 0},
};

static void apply_word(struct options *options, enum word_kind kind, int value)
{
    struct shape *shape = &options->query.shape;
    switch (kind) {
    case WORD_MODE:
        shape->mode = (enum graph_mode)value;
        break;
    case WORD_ORDER:
        shape->hotspot_direction = (enum direction)value;
        break;
    case WORD_KEY:
        shape->key = (enum frame_key)value;
        options->has_key = true;
        break;
    case WORD_VALUE:
        options->values = (enum value_style)value;
        break;
    case WORD_BRANCH:
        /* A function has many branches, and only addresses tell them apart. */
        options->query.scope.branch_history = true;
        shape->key = options->has_key ? shape->key : KEY_ADDRESS;
        break;
    }
}

bool call_graph_option_apply(struct options *options, const char *words, GError **error)
{
    options->has_call_graph = true;
    g_auto(GStrv) list = g_strsplit(words ? words : "", ",", -1);
    bool has_number = false;
    for (char **word = list; *word; word++) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(known_words) && !g_str_equal(*word, known_words[i].word))
            i++;
        if (i < G_N_ELEMENTS(known_words))
            apply_word(options, known_words[i].kind, known_words[i].value);
        else if (has_number && g_ascii_string_to_unsigned(*word, 10, 0, UINT32_MAX, NULL, NULL))
            continue; /* perf's limit on printed chains; here the threshold alone decides */
        else if (percent_parse(*word, &options->query.threshold))
            options->has_threshold = options->limits_rows = has_number = true;
        else
            return error_set_usage(
                error,
                "-g: '%s' is no threshold from 0 to 100, and none of fractal, graph, flat, folded, none, "
                "callee, caller, function, srcline, address, percent, period, count, branch",
                *word);
    }
    return true;
}
