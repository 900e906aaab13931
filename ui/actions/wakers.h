/* Going from a wait to those who ended it. */
#pragma once

#include "ui/model/model.h"

/* Keeps the waits of the selected function or thread, and shows what their wakers were doing meanwhile. */
void wakers_show(struct model *model);
