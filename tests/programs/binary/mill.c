#include "mill.h"

volatile int flour;

OUT_OF_LINE void mill(int grain) /* @mill_declared */
{                                /* @mill_opens */
    flour = grain;               /* @mill_first */
    grind(grain);                /* @grind_call */
    flour *= 7;                  /* @mill_last */
}

OUT_OF_LINE void shift(int grain)
{
    mill(grain);
    flour -= 2; /* @shift_last */
}

int main(int count, char **words __attribute__((unused)))
{
    shift(count);
    return 0;
}
