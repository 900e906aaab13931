// Two functions that only their parameters tell apart, and one that needs none.
#include "loom.h"

namespace mill
{
CALLED unsigned long dye(int shade)
{
    return spin(shade) + 1;
}

CALLED unsigned long dye(const char *shade)
{
    return spin(*shade) + 2;
}

CALLED unsigned long finish(int shade, const char *name)
{
    return dye(shade) + dye(name);
}
} // namespace mill

int main(int count, char **arguments)
{
    return mill::finish(count, arguments[0]) == 0;
}
