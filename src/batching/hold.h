#pragma once

#include "base/time.h"
#include "batching/forecast.h"
#include "batching/pace.h"
#include "batching/policy.h"

namespace sumbucket {

// `hold_ms` with weights other than the fitted ones, so that a fit can be judged before it is used.
Millis hold_ms(const Pace& pace, const Policy& policy, Millis opened_ms,
               const ForecastWeights& weights);

}  // namespace sumbucket
