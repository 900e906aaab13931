/* Three-way comparison of numbers, for sort callbacks. */
#pragma once

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))
