#include "binary/jit/jit_name.h"

#include <glib.h>
#include <string.h>

/* Marks of the tier may follow each prefix. The top level of a script has the place of its first function, so
 * it is kept apart. */
static const struct {
    const char *prefix;
    const char *common;
} PREFIXES[] = {
    /* V8; all but the first of each kind are from before Node.js 20. */
    {"JS:", "JS:"},
    {"LazyCompile:", "JS:"},
    {"Function:", "JS:"},
    {"InterpretedFunction:", "JS:"},
    {"Eval:", "Eval:"},
    {"Script:", "Eval:"},
    /* SpiderMonkey */
    {"Interpreter: ", "Ion: "},
    {"Baseline: ", "Ion: "},
    {"Ion: ", "Ion: "},
};

static const char TIER_MARKS[] = "~^+*'";

static const char *const SUFFIXES[] = {
    /* WebAssembly in V8 */
    "-liftoff",
    "-turbofan",
    /* .NET */
    "[PreJIT]",
    "[MinOptJitted]",
    "[QuickJitted]",
    "[Optimized]",
    "[OptimizedTier1]",
    "[OptimizedTier1OSR]",
    "[InstrumentedTier]",
    "[InstrumentedTierOptimized]",
};

static int length_without_suffix(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES); i++)
        if (g_str_has_suffix(name, SUFFIXES[i]))
            return (int)(strlen(name) - strlen(SUFFIXES[i]));
    return (int)strlen(name);
}

char *jit_name_without_tier(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) {
        if (!g_str_has_prefix(name, PREFIXES[i].prefix))
            continue;
        name += strlen(PREFIXES[i].prefix);
        name += strspn(name, TIER_MARKS);
        return g_strdup_printf("%s%.*s", PREFIXES[i].common, length_without_suffix(name), name);
    }
    return g_strndup(name, (size_t)length_without_suffix(name));
}
