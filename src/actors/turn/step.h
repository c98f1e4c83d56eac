#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/time.h"
#include "base/zone.h"
#include "storage/store.h"

// All that passes between the core and a host. docs/architecture.md tells the host's side.
namespace sumbucket {

// The place of some bytes in the frame that carries a step's input or output (see frame.h).
using Blob = std::uint32_t;

struct BlobRecord {
  Key key = 0;
  Blob blob = 0;

  void fields(auto& field) {
    field("key", key);
    field("blob", blob);
  }
};

struct PageRead {
  Read read;
  std::vector<BlobRecord> records;

  void fields(auto& field) {
    read.range.fields(field);
    field("limit", read.limit);
    field("records", records);
  }
};

struct NamedZone {
  std::string name;
  std::vector<ZoneOffset> offsets;  // From ten days ago to ten days ahead.

  void fields(auto& field) {
    field("name", name);
    field("offsets", offsets);
  }
};

// The reply of that tenant's actor to "policy". A host may give one that is half a minute old.
struct NamedTenant {
  std::string name;
  Blob reply = 0;

  void fields(auto& field) {
    field("name", name);
    field("reply", reply);
  }
};

struct Rendered {
  std::uint64_t number = 0;
  std::optional<Blob> frozen;
  std::string error;    // Instead, when rendering failed.
  std::string warning;  // Such as a template that failed, and gave way to the default.

  void fields(auto& field) {
    field("number", number);
    field("frozen", frozen);
    field("error", defaulted(error));
    field("warning", defaulted(warning));
  }
};

// What came of one call or delivery of a task: `{"value": ...}` or `{"fault": {"message": ...}}`.
struct EffectResult {
  std::uint32_t index = 0;
  Blob reply = 0;

  void fields(auto& field) {
    field("index", index);
    field("reply", reply);
  }
};

struct StepRequest {
  std::string actor_class;
  std::string name;
  bool is_name_an_address = false;
  std::optional<Blob> head;

  std::string operation;
  std::vector<Blob> payloads;  // Several, only for an operation that takes a batch.
  std::string note;
  std::vector<EffectResult> results;
  bool is_late = false;  // These results come after others of their task.

  Millis now_ms = 0;
  Hash64 random{};
  std::uint64_t cache_token = 0;  // New whenever the host cannot vouch for what was committed.
  std::uint32_t deployment_id = 0;
  // How many more sends the host can start; and, counting those, how many urgent ones.
  std::uint32_t send_room = 1000;
  std::uint32_t urgent_room = 1000;
  bool is_behind = false;  // Mail that is due is waiting for room.
  std::string commit_error;
  Millis commit_error_ms = kNever;

  // The answers to earlier Needs of this step.
  std::vector<PageRead> pages;
  std::vector<NamedZone> zones;
  std::vector<NamedTenant> tenants;
  std::vector<Rendered> renderings;
  std::optional<Blob> deployment;

  void fields(auto& field) {
    field("kind", actor_class);
    field("name", name);
    field("isNameAnAddress", defaulted(is_name_an_address));
    field("head", head);
    field("operation", operation);
    field("payloads", payloads);
    field("note", defaulted(note));
    field("results", defaulted(results));
    field("isLate", defaulted(is_late));
    field("nowMs", now_ms);
    field("random", random);
    field("cacheToken", cache_token);
    field("deploymentId", deployment_id);
    field("sendRoom", defaulted(send_room));
    field("urgentRoom", defaulted(urgent_room));
    field("isBehind", defaulted(is_behind));
    field("commitError", defaulted(commit_error));
    field("commitErrorAtMs", defaulted(commit_error_ms));
    field("pages", defaulted(pages));
    field("zones", defaulted(zones));
    field("tenants", defaulted(tenants));
    field("renderings", defaulted(renderings));
    field("deployment", deployment);
  }
};

struct ReadNeed {
  Read read;

  void fields(auto& field) {
    read.range.fields(field);
    field("limit", read.limit);
    field("maxBytes", kPageBytes);
  }
};

struct RenderNeed {
  std::uint64_t number = 0;
  std::string_view channel;
  RawJson draft;

  void fields(auto& field) {
    field("number", number);
    field("channel", channel);
    field("draft", draft);
  }
};

// The host adds these to the input, and makes the step again. Nothing has happened yet.
struct Needs {
  std::vector<ReadNeed> reads;
  std::vector<std::string> zones;
  std::vector<std::string> tenants;
  std::vector<RenderNeed> renders;
  bool deployment = false;
  std::optional<PageRead> carried;  // Given back among the pages, it spares the next run work.

  void fields(auto& field) {
    field("reads", reads);
    field("zones", zones);
    field("tenants", tenants);
    field("renders", renders);
    field("carried", carried);
    field("deployment", deployment);
  }
};

// From an actor to itself.
struct Message {
  std::string_view operation;
  std::optional<std::string> payload;  // None: the payloads of this step again.
  std::string note;

  void fields(auto& field) {
    field("operation", operation);
    field("payload", payload);
    field("note", note);
  }
};

struct Call {
  std::string_view actor_class;
  std::string name;
  std::string_view operation;
  std::string payload;
  std::optional<Blob> attachment;  // Text that follows the payload. Calls may share it.
  bool is_name_derived = false;    // `name` is an address or an account; the host hashes it.
  bool is_ordered = false;         // It waits for the actor's earlier ordered calls.

  void fields(auto& field) {
    field("kind", actor_class);
    field("name", name);
    field("operation", operation);
    field("payload", payload);
    field("attachment", attachment);
    field("isNameDerived", is_name_derived);
    field("isOrdered", is_ordered);
  }
};

struct Deliver {
  std::string_view channel;
  Blob frozen = 0;
  std::uint32_t attempt = 0;
  std::string via;     // Which mailer, or which channel.
  std::string target;  // A destination's settings, as the host gave them.

  void fields(auto& field) {
    field("channel", channel);
    field("via", via);
    field("target", target);
    field("frozen", frozen);
    field("attempt", attempt);
  }
};

// Keeps a lease alive while a task's effects are under way.
struct Renewal {
  Message message;
  Millis every_ms = 0;
  // On shared storage, a delivery is given up this long after the last renewal that got through.
  Millis sure_ms = 0;

  void fields(auto& field) {
    field("message", message);
    field("everyMs", every_ms);
    field("heldMs", sure_ms);
  }
};

// Effects for the host to carry out once the step is committed, and the message that takes their
// results. With no effect, it only lets other turns in before that message.
struct Task {
  std::vector<Call> calls;
  std::optional<Deliver> deliver;
  std::optional<Message> onward;
  Millis timeout_ms = kNever;   // For each effect.
  Millis patience_ms = kNever;  // A slower call delays no other: its result comes late, alone.
  std::optional<Renewal> renewal;
  bool is_send = false;  // It takes up send room, until its last message is answered.
  std::string_view
      failure_event;  // What the host logs if it fails. Without one, its caller fails too.

  void fields(auto& field) {
    field("calls", calls);
    field("deliver", deliver);
    field("onward", onward);
    field("timeoutMs", nullable(timeout_ms));
    field("patienceMs", nullable(patience_ms));
    field("renewal", renewal);
    field("isSend", is_send);
    field("failureEvent", failure_event);
  }
};

struct StepCommit {
  std::optional<Blob> head;  // None erases the actor.
  std::vector<KeyRange> deletes;
  std::vector<BlobRecord> puts;
  Millis wake_ms = kNever;
  bool is_lazy = false;  // The only host of this actor may keep the head in memory.
  // The index lists this account for as long as it will exist. So a host that keeps its own list
  // of actors may leave it out.
  bool is_fleeting = false;

  void fields(auto& field) {
    field("head", head);
    field("deletes", deletes);
    field("puts", puts);
    field("wakeAtMs", nullable(wake_ms));
    field("isLazy", is_lazy);
    field("isFleeting", is_fleeting);
  }
};

struct StepOutput {
  std::optional<Needs> needs;
  std::optional<StepCommit> commit;
  std::vector<Blob> replies;  // One for each payload, in the form of an EffectResult's.
  // The caller waits for this one. If there are no replies yet, its last message gives them.
  std::optional<Task> next;
  std::vector<Task> tasks;

  void fields(auto& field) {
    field("needs", needs);
    field("commit", commit);
    field("replies", replies);
    field("next", next);
    field("tasks", tasks);
  }
};

}  // namespace sumbucket
