#include "base/radix_sort.h"

#include <glib.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGIT_MASK = (1 << DIGIT_BITS) - 1 };

static void sort_by_digit(const struct keyed_value *from, struct keyed_value *to, size_t count,
                          unsigned shift)
{
    size_t starts[DIGIT_MASK + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift & DIGIT_MASK) + 1]++;
    for (size_t digit = 1; digit <= DIGIT_MASK; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & DIGIT_MASK]++] = from[i];
}

void radix_sort(struct keyed_value *items, size_t count)
{
    uint64_t varying_bits = 0;
    for (size_t i = 1; i < count; i++)
        varying_bits |= items[i].key ^ items[0].key;
    g_autofree struct keyed_value *spare = g_new(struct keyed_value, count);
    struct keyed_value *from = items, *to = spare;
    while (varying_bits) {
        const unsigned shift = (unsigned)__builtin_ctzll(varying_bits);
        sort_by_digit(from, to, count, shift);
        varying_bits &= ~((uint64_t)DIGIT_MASK << shift);
        struct keyed_value *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}
