// The actors. The other side is js/runtime/engine.ts.
#include <emscripten/bind.h>

#include "actors/engine.h"

namespace sumbucket::js {
namespace {

EMSCRIPTEN_DECLARE_VAL_TYPE(Bytes);

Engine& engine() {
  static Engine one;
  return one;
}

// Each is freed once the other is made, so that a large frame is not kept beside the next.
struct Frames {
  std::unique_ptr<char[]> input;  // NOLINT(*-avoid-c-arrays): a string would first be zeroed.
  std::size_t input_size = 0;
  std::string output;
};

Frames& frames() {
  static Frames one;
  return one;
}

// Valid until the next call into the module.
Bytes view_of(const char* bytes, std::size_t size) {
  return Bytes(emscripten::val(
      emscripten::typed_memory_view(size, reinterpret_cast<const std::uint8_t*>(bytes))));
}

Bytes input_frame(std::uint32_t size) {
  auto& [input, input_size, output] = frames();
  std::string().swap(output);
  input = std::make_unique_for_overwrite<char[]>(size);  // NOLINT(*-avoid-c-arrays)
  input_size = size;
  return view_of(input.get(), size);
}

Bytes step() {
  auto& [input, input_size, output] = frames();
  output = engine().step({input.get(), std::exchange(input_size, 0)});
  input.reset();
  return view_of(output.data(), output.size());
}

void forget_cached(double token) {
  engine().recall_cache.forget(static_cast<RecallCache::Token>(token));
}

void set_cache_bytes(std::uint32_t bytes) { engine().recall_cache.set_budget(bytes); }

}  // namespace

EMSCRIPTEN_BINDINGS(engine) {
  emscripten::register_type<Bytes>("Uint8Array");
  emscripten::function("inputFrame(size)", &input_frame);
  emscripten::function("step", &step);
  emscripten::function("forgetCached(cacheToken)", &forget_cached);
  emscripten::function("setCacheBytes(bytes)", &set_cache_bytes);
}

}  // namespace sumbucket::js
