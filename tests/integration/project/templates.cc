// Lane loops as C++ programs write them. Exits with zero if all are right.
#include <stdexcept>
#include <vector>

#include <trowel.h>

template <typename Number>
[[gnu::noinline]] Number sum_of_squares(const std::vector<Number> &numbers) {
  Number sum = 0;
  tl_each(i, numbers.size()) tl_reduce_add(sum, numbers[i] * numbers[i]);
  return sum;
}

template <typename Function>
[[gnu::noinline]] void fill(std::vector<int> &numbers, tl_index count, Function function) {
  tl_each(i, count) tl_store(&numbers[i], function(i));
}

static bool stops_where_it_throws() {
  std::vector<int> numbers(100), shorter(70, 1);
  try {
    fill(numbers, 100, [&](tl_index i) { return shorter.at(i); });
  } catch (const std::out_of_range &) {
    return numbers[69] == 1 && numbers[70] == 0;
  }
  return false;
}

int main() {
  std::vector<int> numbers(100);
  fill(numbers, 100, [](tl_index i) { return static_cast<int>(i); });
  const std::vector<float> reals(numbers.begin(), numbers.end());
  return !(sum_of_squares(numbers) == 328350 && sum_of_squares(reals) == 328350 && stops_where_it_throws());
}
