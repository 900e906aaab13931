/* Spends its time in the kernel, which fills a buffer for it. */
#include "loom.h"

#include <fcntl.h>
#include <unistd.h>

static char buffer[1 << 20];

CALLED int draw(int source)
{
    for (int i = 0; i < 50; i++)
        if (read(source, buffer, sizeof buffer) < 0)
            return 1;
    return 0;
}

int main(void)
{
    return draw(open("/dev/urandom", O_RDONLY));
}
