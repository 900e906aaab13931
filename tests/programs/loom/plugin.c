/* Built once for each name that YARN is defined as, so that the libraries differ only in that name. */
#include "loom.h"

unsigned long YARN(unsigned long value)
{
    return spin(value) + 1;
}
