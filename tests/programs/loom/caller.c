/* Only calls into a library, so perf lists no build id for it unless a sample happens to end here. */
#include "loom.h"

void callee(int forever);

CALLED void NAME(void)
{
    callee(0);
}

int main(void)
{
    NAME();
    return 0;
}
