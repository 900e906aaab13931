#include "import/text/decimal.h"

#include "profile/samples.h"

enum { LARGEST_EXPONENT = 400 };

static bool parse_exponent(const char *at, const char *end, long *exponent)
{
    const bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end)
        return false;
    for (*exponent = 0; at < end && g_ascii_isdigit(*at); at++)
        *exponent = MIN(*exponent * 10 + (*at - '0'), LARGEST_EXPONENT);
    *exponent = negative ? -*exponent : *exponent;
    return at == end;
}

static void append_digit(uint64_t *units, unsigned digit)
{
    if (__builtin_mul_overflow(*units, 10, units) || __builtin_add_overflow(*units, digit, units))
        *units = UINT64_MAX;
}

/* `place` is the power of ten of the first digit. */
static struct decimal collect_digits(const char *at, const char *end, long place)
{
    struct decimal number = {0};
    long last_kept = place + 1;
    bool rounds_up = false;
    for (; at < end; at++) {
        if (*at == '.')
            continue;
        const unsigned digit = (unsigned)(*at - '0');
        if (place < -MAX_WEIGHT_DECIMALS) {
            number.was_rounded |= digit != 0;
            rounds_up |= place == -MAX_WEIGHT_DECIMALS - 1 && digit >= 5;
        } else if (digit) {
            while (--last_kept > place)
                append_digit(&number.units, 0);
            append_digit(&number.units, digit);
        }
        place--;
    }
    if (!number.units)
        last_kept = 0;
    for (; last_kept > (rounds_up ? -MAX_WEIGHT_DECIMALS : 0); last_kept--)
        append_digit(&number.units, 0);
    number.units += rounds_up && number.units != UINT64_MAX;
    number.decimals = (uint16_t)-last_kept;
    return number;
}

bool decimal_parse(const char *text, size_t length, struct decimal *number)
{
    const char *end = text + length;
    const char *at = text;
    while (at < end && g_ascii_isdigit(*at))
        at++;
    const long whole_digits = at - text;
    const bool has_point = at < end && *at == '.';
    at += has_point;
    while (at < end && g_ascii_isdigit(*at))
        at++;
    long exponent = 0;
    if (at - text == has_point ||
        (at < end && (g_ascii_tolower(*at) != 'e' || !parse_exponent(at + 1, end, &exponent))))
        return false;
    *number = collect_digits(text, at, whole_digits - 1 + exponent);
    return true;
}
