// One connection to SQLite, with its statements prepared once.

#ifndef EYEBAKE_SERVER_TABLE_CONNECTION_H_
#define EYEBAKE_SERVER_TABLE_CONNECTION_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

struct sqlite3;
struct sqlite3_stmt;

namespace eyebake {

// Binds as a BLOB, where a string binds as TEXT.
struct Bytes {
  std::string_view value;
};

// The first error sticks: later statements do nothing and queries find nothing,
// until TakeError(). So a transaction reads as plain SQL and is checked once,
// before it commits. `sql` must be a literal. Not thread-safe.
class Connection {
 public:
  static absl::StatusOr<std::unique_ptr<Connection>> Open(
      const std::filesystem::path& file);

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  template <typename... Args>
  void Run(const char* sql, const Args&... args) {
    Scan<>(
        sql, [] { return true; }, args...);
  }

  // Calls `visit` with each row's columns while it returns true. It must not
  // run the same statement, or change what the statement reads. NULL is 0 or
  // "".
  template <typename... Columns, typename Visitor, typename... Args>
  void Scan(const char* sql, Visitor visit, const Args&... args) {
    sqlite3_stmt* statement = Prepare(sql);
    if (statement == nullptr) return;
    [[maybe_unused]] int parameter = 0;
    (Bind(statement, ++parameter, args), ...);
    while (Step(statement)) {
      const bool go_on = [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
        return visit(Column<Columns>(statement, kIndex)...);
      }
      (std::index_sequence_for<Columns...>());
      if (!go_on) break;
    }
    Reset(statement);
  }

  // A row is its one column, or a tuple of several.
  template <typename... Columns>
  using Row =
      std::conditional_t<sizeof...(Columns) == 1,
                         std::tuple_element_t<0, std::tuple<Columns...>>,
                         std::tuple<Columns...>>;

  template <typename... Columns, typename... Args>
  std::vector<Row<Columns...>> All(const char* sql, const Args&... args) {
    std::vector<Row<Columns...>> rows;
    const auto keep = [&rows](Columns&&... columns) {
      rows.emplace_back(std::move(columns)...);
      return true;
    };
    Scan<Columns...>(sql, keep, args...);
    return rows;
  }

  // For statements that yield at most one row.
  template <typename... Columns, typename... Args>
  std::optional<Row<Columns...>> One(const char* sql, const Args&... args) {
    std::vector<Row<Columns...>> rows = All<Columns...>(sql, args...);
    if (rows.empty()) return std::nullopt;
    return std::move(rows.front());
  }

  // The one integer that the statement yields, or 0.
  template <typename... Args>
  int64_t Number(const char* sql, const Args&... args) {
    return One<int64_t>(sql, args...).value_or(0);
  }

  // Several statements, without parameters.
  void RunScript(const std::string& sql);

  // The rows that were ever written through this connection.
  int64_t total_changes() const;

  bool ok() const { return error_.ok(); }
  // Rolls back the open transaction, if there was an error, and clears it.
  absl::Status TakeError();

 private:
  explicit Connection(sqlite3* handle) : handle_(handle) {}

  sqlite3_stmt* Prepare(const char* sql);
  bool Step(sqlite3_stmt* statement);
  static void Reset(sqlite3_stmt* statement);
  void Check(int code);

  void BindValue(sqlite3_stmt* statement, int index, int64_t value);
  void BindValue(sqlite3_stmt* statement, int index, double value);
  void BindValue(sqlite3_stmt* statement, int index, std::string_view value);
  void BindValue(sqlite3_stmt* statement, int index, Bytes value);
  template <typename T>
  void Bind(sqlite3_stmt* statement, int index, const T& value) {
    if constexpr (std::is_integral_v<T>) {
      BindValue(statement, index, static_cast<int64_t>(value));
    } else if constexpr (requires { value.value(); }) {
      BindValue(statement, index, value.value());
    } else {
      BindValue(statement, index, value);
    }
  }

  static int64_t Integer(sqlite3_stmt* statement, int index);
  static std::string Text(sqlite3_stmt* statement, int index);
  template <typename T>
  static T Column(sqlite3_stmt* statement, int index) {
    if constexpr (std::is_same_v<T, std::string>) {
      return Text(statement, index);
    } else {
      return static_cast<T>(Integer(statement, index));
    }
  }

  sqlite3* handle_;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
  absl::Status error_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_CONNECTION_H_
