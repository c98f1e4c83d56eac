#pragma once

#include "base/time.h"
#include "policy/forecast.h"
#include "policy/pace.h"
#include "policy/policy.h"

namespace sumbucket {

// `linger_ms` with weights other than the fitted ones, so that a fit can be judged before it is
// used.
Millis linger_ms(const Pace& pace, const Policy& policy, Millis opened_ms,
                 const ForecastWeights& weights);

}  // namespace sumbucket
