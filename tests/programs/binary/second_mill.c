/* Another unit that inlines the same function, and has a copy of it out of line. */
#include "mill.h"

void (*const crusher)(int) = crush;

void second_mill(int grain)
{
    flour = 9;
    crush(grain); /* @second_call */
    flour = 11;
}
