#include "actors/account/send/draft.h"
