/* What the user is told of a new result, unasked. */
#pragma once

#include "ui/model/model.h"

/* Call it before the result replaces the model's. */
void news_announce(struct model *model, const struct result *result);
