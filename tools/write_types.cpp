// Prints js/core/generated/messages.ts: the type of everything that passes to and from the core.
#include <cstdio>
#include <string>

#include "actors/account/send/draft.h"
#include "actors/alerts/round.h"
#include "actors/control/hold.h"
#include "actors/engine.h"
#include "actors/schedule/stepping.h"
#include "capacity/queries.h"
#include "policy/listed_setting.h"
#include "replay/summary.h"
#include "replay/titles.h"
#include "replay/tune.h"

namespace sumbucket {
namespace {

std::string operations_of(const ActorClass& actor_class, TypeScript& types, std::string& batched) {
  std::string text = "    erase: { args: null; value: null };\n";
  std::vector<Operation> operations(actor_class.operations.begin(), actor_class.operations.end());
  operations.insert(operations.end(), common_operations().begin(), common_operations().end());
  for (const Operation& operation : operations) {
    if (operation.takes_batch)
      batched.append("  \"")
          .append(actor_class.name)
          .append(" ")
          .append(operation.name)
          .append("\",\n");
    if (operation.access == Access::kInternal) continue;
    const auto [args, reply] = operation.describe(types);
    text.append("    ")
        .append(operation.name)
        .append(": { args: ")
        .append(args)
        .append("; value: ")
        .append(reply)
        .append(" };\n");
  }
  return text;
}

template <class... Types>
void declare(TypeScript& types, TypeScript::Way way) {
  (types.type_of<Types>(way), ...);
}

// Of the exports other than `step`: see bindings/embind.
void declare_planning_types(TypeScript& types) {
  using namespace capacity;
  declare<JobSettings, PlanScope, DueQuery, StepMemory, StepQuery>(types, TypeScript::Way::kIn);
  declare<PlanReport, BacktestReport, DueReport, Step, ListedSetting, Summary, Comparison, Tuning,
          TraceNews>(types, TypeScript::Way::kOut);
}

int write_types() {
  TypeScript types;
  std::string batched;
  std::string text =
      "// Written by tools/write_types.cpp, from each type's `fields`.\n\nexport interface Kinds "
      "{\n";
  for (const ActorClass* actor_class : all_classes())
    text.append("  ")
        .append(actor_class->name)
        .append(": {\n")
        .append(operations_of(*actor_class, types, batched))
        .append("  };\n");
  text += "}\n\nexport const BATCHED: ReadonlySet<string> = new Set([\n" + batched + "]);\n";
  text += "\nexport const HOLD_STALE_MS = " + std::to_string(kHoldStaleMs) + ";\n";
  text += "\nexport const LEVEL_WORDS: ReadonlySet<string> = new Set([\n";
  for (const auto& [word, level] : kLevelWords) text.append("  \"").append(word).append("\",\n");
  text += "]);\n";

  types.type_of<StepRequest>(TypeScript::Way::kIn);
  types.type_of<Deployment>(TypeScript::Way::kIn);
  types.type_of<Outcome>(TypeScript::Way::kIn);
  types.type_of<ScheduleTarget>(TypeScript::Way::kIn);
  types.type_of<ReplanAnswer>(TypeScript::Way::kIn);
  types.type_of<ScalingDecision>(TypeScript::Way::kIn);
  types.type_of<ScalingCallResult>(TypeScript::Way::kIn);
  types.type_of<StepOutput>(TypeScript::Way::kOut);
  types.type_of<Draft>(TypeScript::Way::kOut);
  types.type_of<AlertDraft>(TypeScript::Way::kOut);
  types.type_of<ReplanQuestion>(TypeScript::Way::kOut);
  types.type_of<ScalingQuestion>(TypeScript::Way::kOut);
  types.type_of<DestinationCall>(TypeScript::Way::kOut);
  types.type_of<Fault>(TypeScript::Way::kOut);
  declare_planning_types(types);
  for (const auto& [name, members] : types.interfaces)
    text.append("\nexport interface ").append(name).append(" {\n").append(members).append("}\n");
  if (!types.clash.empty()) {
    std::fprintf(stderr, "Two types in messages are named %s\n", types.clash.c_str());
    return 1;
  }
  std::fputs(text.c_str(), stdout);
  return 0;
}

}  // namespace
}  // namespace sumbucket

int main() { return sumbucket::write_types(); }
