/* Built twice, with ENTRY defined differently: two unrelated functions called `check`, each with a cold part.
 */
#include <stdlib.h>

static __attribute__((noinline)) int check(int value)
{
    if (value == 77)
        abort();
    return value * rand();
}

int ENTRY(int value)
{
    if (value == 78)
        abort();
    return check(value) + 1;
}
