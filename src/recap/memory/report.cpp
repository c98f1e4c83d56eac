#include "recap/memory/report.h"

#include <algorithm>

#include "kinds/keyed.h"

namespace sumbucket {
namespace {

KindReport report_of(const KnownKind& kind, const std::string& stream, Millis now_ms) {
  const KindRate& rate = kind.rate;
  KindReport report{.number = kind.number,
                    .stream = stream,
                    .type = kind.type,
                    .pattern = kind.pattern,
                    .has_text = kind.has_text(),
                    .level = kind.level,
                    .count = kind.count,
                    .first_ms = kind.first_ms,
                    .last_ms = kind.last_ms,
                    .is_routine = kind.is_routine(now_ms),
                    .usual_per_hour = rate.usual_per_hour(),
                    .peak_per_slot = rate.peak_per_slot(),
                    .peak_per_hour = rate.peak_per_hour(),
                    .days = rate.days(now_ms),
                    .slots = rate.slots(now_ms)};
  if (kind.change) {
    report.news = kind.change->news;
    report.news_ms = kind.change->at_ms;
  }
  if (rate.surge() && (!kind.change || rate.surge()->from_ms > kind.change->at_ms)) {
    report.news = News::kSurge;
    report.news_ms = rate.surge()->from_ms;
  }
  return report;
}

}  // namespace

void append_reports(const Memory& memory, const std::string& stream, Millis now_ms,
                    std::vector<KindReport>& reports) {
  constexpr std::uint64_t kStaleBit = std::uint64_t{1} << 31;
  std::vector<KindReport> own;
  std::vector<Keyed> order;
  for (const KnownKind& kind : memory.kinds()) {
    if (now_ms - kind.touched_ms() >= Memory::kLifeMs) continue;
    const KindReport& report = own.emplace_back(report_of(kind, stream, now_ms));
    const bool is_news = report.news && now_ms - report.news_ms < kDayMs;
    const Millis age_ms = std::max<Millis>(now_ms - (is_news ? report.news_ms : kind.last_ms), 0);
    const auto age = static_cast<std::uint64_t>(age_ms / kSecondMs) % kStaleBit;
    order.push_back(keyed(is_news ? age : age | kStaleBit, order.size()));
  }
  sort_by_key(order);
  for (const Keyed& next : order) reports.push_back(std::move(own[next.item]));
}

}  // namespace sumbucket
