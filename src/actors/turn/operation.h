#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/turn/context.h"
#include "base/typescript.h"

// A class of actor is a table of operations, each a function of this form:
//
//     Reply operation(AnyTurn& turn, Context& context, Args& args);
//
// Every class also takes "erase", which needs no readable state.
namespace sumbucket {

// As Args: the payload as it is, not as JSON.
struct PlainText {
  std::string_view text;
};

// As Args: messages that waited together, and share a step. The reply is a list, one for each.
template <class Args>
struct Batch {
  using Each = Args;
  std::vector<Args> all;
};

enum class Access : std::uint8_t {
  kRead,
  kWrite,
  kUpkeep,    // It writes, in a deployment that is read-only too.
  kInternal,  // It writes, and only actors send it.
};

struct Signature {
  std::string args;
  std::string reply;
};

struct Operation {
  std::string_view name;
  Access access = Access::kRead;
  bool takes_batch = false;
  void (*run)(ActorTurn& turn, Context& context) = nullptr;
  Signature (*describe)(TypeScript& types) = nullptr;  // Left out of WebAssembly.
};

// Neither needs nor a fault: the operation has run, and this is what to write, if anything.
struct TurnResult {
  std::vector<Read> needs;
  std::optional<Fault> fault;
  std::optional<Commit> commit;
  std::vector<Record> carried;
};

struct ActorClass {
  std::string_view name;
  std::span<const Operation> operations;
  TurnResult (*take_turn)(const Operation&, const TurnInput&, RecallCache&, Context&) = nullptr;
  void (*after_erasure)(Context& context) = nullptr;
};

template <class AnyTurn>
TurnResult take_turn(const Operation& operation, const TurnInput& input, RecallCache& cache,
                     Context& context) {
  AnyTurn turn = [&] {
    if constexpr (std::is_constructible_v<AnyTurn, TurnInput, RecallCache&, Deployment>) {
      return AnyTurn(input, cache, context.deployment);
    } else {
      return AnyTurn(input, cache);
    }
  }();
  turn.changes_nothing = operation.access == Access::kRead;
  if (turn.store.ok()) operation.run(turn, context);
  if (!turn.store.ok() || turn.changes_nothing || !context.renders.empty())
    return {turn.store.needs(), turn.store.fault(), {}, std::move(turn.store.to_carry)};
  return {.commit = commit(turn)};
}

namespace operation_detail {

template <class Args>
concept IsBatch = requires { typename Args::Each; };

template <class Args>
bool read_payload(std::string_view payload, Args& args) {
  if constexpr (std::is_same_v<Args, PlainText>) {
    args.text = payload;
    return true;
  } else {
    return std::is_same_v<Args, Nothing> || from_json(payload, args);
  }
}

template <auto kFunction>
struct Adapter;

template <class Reply, class AnyTurn, class Args, Reply (*kFunction)(AnyTurn&, Context&, Args&)>
struct Adapter<kFunction> {
  static constexpr bool kTakesBatch = IsBatch<Args>;

  static bool read(const Context& context, Args& args) {
    const std::vector<Blob>& payloads = context.input.payloads;
    if constexpr (kTakesBatch) {
      return std::ranges::all_of(payloads, [&](Blob each) {
        return read_payload(context.blob(each), args.all.emplace_back());
      });
    } else {
      return payloads.size() == 1 && read_payload(context.blob(payloads.front()), args);
    }
  }

  static void run(ActorTurn& any_turn, Context& context) {
    auto& turn = static_cast<AnyTurn&>(any_turn);
    Args args{};
    if (!read(context, args))
      return turn.store.fail({Fault::Code::kInvalid, "The message cannot be read"});
    if constexpr (std::is_void_v<Reply>) {
      kFunction(turn, context, args);
      context.replies.assign(context.input.payloads.size(), "null");
    } else {
      Reply reply = kFunction(turn, context, args);
      if (!turn.store.ok() || context.is_reply_deferred) return;
      if constexpr (kTakesBatch) {
        for (auto& each : reply) context.replies.push_back(to_json(each));
      } else {
        context.replies.push_back(to_json(reply));
      }
    }
  }

  template <class Each>
  static std::string args_type(TypeScript& types) {
    if constexpr (IsBatch<Each>) {
      return args_type<typename Each::Each>(types);
    } else {
      return types.type_of<std::conditional_t<std::is_same_v<Each, PlainText>, std::string, Each>>(
          TypeScript::Way::kIn);
    }
  }

  static Signature describe(TypeScript& types) {
    Signature signature{args_type<Args>(types), "null"};
    if constexpr (!std::is_void_v<Reply> && kTakesBatch) {
      signature.reply = types.type_of<typename Reply::value_type>(TypeScript::Way::kOut);
    } else if constexpr (!std::is_void_v<Reply>) {
      signature.reply = types.type_of<Reply>(TypeScript::Way::kOut);
    }
    return signature;
  }
};

}  // namespace operation_detail

template <auto kFunction>
constexpr Operation operation(std::string_view name, Access access) {
  using Adapter = operation_detail::Adapter<kFunction>;
#ifdef __wasm__
  return {name, access, Adapter::kTakesBatch, Adapter::run};
#else
  return {name, access, Adapter::kTakesBatch, Adapter::run, Adapter::describe};
#endif
}

// For a "wake" that has only to commit: a class's `commit` drops what has had its time.
template <class AnyTurn>
void just_commit(AnyTurn& /*turn*/, Context& /*context*/, Nothing& /*args*/) {}

// Stores the wake-up time that follows from the deployment's present settings.
template <class AnyTurn>
void refresh(AnyTurn& turn, Context& /*context*/, Nothing& /*args*/) {
  turn.changes_nothing = !turn.exists;
}

template <class AnyTurn>
FactPage read_facts(AnyTurn& turn, Context& /*context*/, FactQuery& query) {
  return list_facts(turn, query);
}

}  // namespace sumbucket
