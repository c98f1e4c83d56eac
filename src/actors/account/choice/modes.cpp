#include "actors/account/choice/modes.h"

#include <algorithm>

namespace sumbucket {
namespace {

// Enough for every cell of the deployment's categories and a tenant's.
constexpr std::size_t kMaxChoices = 100 * std::size_t{kSlots};

Mode chosen_mode(const Head& head, const Category& category, const std::string& destination) {
  for (const Choice& choice : head.preferences.deliver) {
    if (choice.category == category.name && choice.destination == destination) return choice.mode;
  }
  const auto given = std::ranges::find(category.deliver, destination, &DestinationMode::name);
  return given == category.deliver.end() ? Mode::kBatched : given->value;
}

void check(Turn& turn, const ChoiceChange& change) {
  const Category* category = turn.categories().named(change.category);
  const std::string field = "deliver." + change.category;
  if (turn.tenant().is_unread) {
    turn.store.fail({Fault::Code::kOverloaded, "The account's tenant cannot be read"});
  } else if (category == nullptr) {
    turn.refuse(field, "is not a category of the deployment, or of the account's tenant");
  } else if (category->is_transactional) {
    turn.refuse(field, "is transactional, and so is always sent");
  } else if (!turn.head.slot_named(change.destination)) {
    turn.refuse(field + "." + change.destination, "is not a destination of the account");
  }
}

}  // namespace

Mode mode_of(const Turn& turn, const Category* category, std::uint32_t slot) {
  const Head& head = turn.head;
  const Mode mode = category == nullptr
                        ? Mode::kBatched
                        : chosen_mode(head, *category, head.destinations[slot].name);
  const std::optional<DigestTime>& digest = head.preferences.digest;
  if (mode != Mode::kBatched || !digest || !turn.channel(slot).follows_preferences) return mode;
  return digest->is_weekly ? Mode::kWeekly : Mode::kDaily;
}

Lane::Purpose purpose_of(Mode mode) {
  if (mode == Mode::kNow) return Lane::Purpose::kNow;
  if (mode == Mode::kDaily) return Lane::Purpose::kDaily;
  return mode == Mode::kWeekly ? Lane::Purpose::kWeekly : Lane::Purpose::kRecap;
}

std::string_view category_name(const Turn& turn, std::string_view type) {
  const Category* category = turn.categories().of_type(type);
  return category == nullptr ? std::string_view() : category->name;
}

void add_modes_that_are_off(const Turn& turn, Filters& filters) {
  for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) {
    Match match;
    for (const Category* category : turn.categories().all()) {
      if (mode_of(turn, category, slot) == Mode::kOff) match.categories.push_back(category->name);
    }
    if (!match.categories.empty())
      filters.push_back({std::move(match), reader_bit(slot), kNever, Fate::kMuted});
  }
}

void change_choices(Turn& turn, const std::vector<ChoiceChange>& changes) {
  std::vector<Choice>& choices = turn.head.preferences.deliver;
  for (const ChoiceChange& change : changes) {
    if (change.mode) check(turn, change);
    if (!turn.store.ok()) return;
    std::erase_if(choices, [&](const Choice& old) {
      return (change.category.empty() || old.category == change.category) &&
             (change.destination.empty() || old.destination == change.destination);
    });
    if (change.mode) choices.push_back({change.category, change.destination, *change.mode});
  }
  // Not sooner: a category that was taken out of the settings may come back.
  if (choices.size() <= kMaxChoices) return;
  std::erase_if(choices, [&](const Choice& choice) {
    return turn.categories().named(choice.category) == nullptr ||
           !turn.head.slot_named(choice.destination);
  });
}

std::vector<GridRow> grid_of(const Turn& turn) {
  std::vector<GridRow> grid;
  for (const Category* category : turn.categories().all()) {
    if (category->is_transactional) continue;
    GridRow& row = grid.emplace_back(GridRow{category->name, category->label});
    for (std::uint32_t slot = 0; slot < turn.head.destinations.size(); ++slot) {
      const Destination& destination = turn.head.destinations[slot];
      if (turn.head.takes_events(slot) && destination.origin != Destination::Origin::kRetired)
        row.modes.push_back({destination.name, mode_of(turn, category, slot)});
    }
  }
  return grid;
}

void describe_categories(const Turn& turn, const Lane& lane, Draft& draft) {
  draft.is_digest = lane.is_digest();
  if (lane.is_digest()) draft.recipient.has_weekly_digest = lane.purpose == Lane::Purpose::kWeekly;
  if (lane.is_transactional()) draft.recipient.may_unsubscribe = false;
  const std::vector<TypeTotal> totals = draft.email.totals.ranked();
  for (const Category* category : turn.categories().all()) {
    CategoryTotal total{category->name, category->label};
    for (const auto& [type, count] : totals) {
      if (turn.categories().of_type(type) != category) continue;
      total.types.push_back(type);
      total.count += count;
    }
    if (total.count > 0) draft.categories.push_back(std::move(total));
  }
}

}  // namespace sumbucket
