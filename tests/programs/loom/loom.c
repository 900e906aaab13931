/* main > work > weave > (inlined) row > (inlined) pick. */
#include "loom.h"

INLINED void pick(struct cloth *cloth)
{
    KNOT(cloth->pattern, cloth->picks);
}

INLINED void row(struct cloth *cloth)
{
    pick(cloth);
}

CALLED void weave(struct cloth *cloth)
{
    KEEP_FRAME();
    row(cloth);
}

CALLED void hem(struct cloth *cloth)
{
    row(cloth);
}

CALLED void work(struct cloth *cloth)
{
    weave(cloth);
    cloth->picks = 1;
    hem(cloth);
}

int main(int count, char **arguments __attribute__((unused)))
{
    struct cloth cloth = {2 * PICKS, (unsigned long)count};
    work(&cloth);
    return cloth.pattern == 1;
}
