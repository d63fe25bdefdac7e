#include "server/table/connection.h"

#include <sqlite3.h>

#include <mutex>
#include <utility>

#include "common/status.h"

namespace eyebake {
namespace {

std::once_flag configured;

void Configure() {
  // Counting its memory takes a lock for every allocation.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(
    const std::filesystem::path& file) {
  std::call_once(configured, Configure);
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(
      file.c_str(), &handle,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
      nullptr);
  std::unique_ptr<Connection> db(new Connection(handle));
  db->Check(code);
  // Administration commands write beside a running server. temp_store is left
  // on disk: in memory a savepoint's journal is a list that every statement
  // walks, which makes a large commit quadratic.
  db->RunScript(
      "PRAGMA busy_timeout = 10000; PRAGMA synchronous = FULL;"
      "PRAGMA cache_size = -32768;");
  RETURN_IF_ERROR(Annotate(db->TakeError(), file.native()));
  return db;
}

Connection::~Connection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

void Connection::RunScript(const std::string& sql) {
  if (ok())
    Check(sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr));
}

int64_t Connection::total_changes() const {
  return sqlite3_total_changes64(handle_);
}

absl::Status Connection::TakeError() {
  if (!ok() && sqlite3_get_autocommit(handle_) == 0) {
    sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
  }
  return std::exchange(error_, absl::OkStatus());
}

sqlite3_stmt* Connection::Prepare(const char* sql) {
  if (!ok()) return nullptr;
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) {
    Check(sqlite3_prepare_v3(handle_, sql, -1, SQLITE_PREPARE_PERSISTENT,
                             &statement, nullptr));
  }
  return statement;
}

bool Connection::Step(sqlite3_stmt* statement) {
  if (!ok()) return false;
  const int code = sqlite3_step(statement);
  if (code != SQLITE_ROW && code != SQLITE_DONE) Check(code);
  return code == SQLITE_ROW;
}

void Connection::Reset(sqlite3_stmt* statement) { sqlite3_reset(statement); }

void Connection::Check(int code) {
  if (code == SQLITE_OK || !ok()) return;
  const char* reason = sqlite3_errmsg(handle_);
  switch (code) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      error_ = ResourceExhausted(
          "the job table: {}; check the space on the disk of --data", reason);
      break;
    case SQLITE_BUSY:
      error_ = Unavailable("the job table: {}", reason);
      break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      error_ = DataLoss("the job table: {}; restore a backup", reason);
      break;
    default:
      error_ = Internal("the job table: {}", reason);
  }
}

void Connection::BindValue(sqlite3_stmt* statement, int index, int64_t value) {
  Check(sqlite3_bind_int64(statement, index, value));
}

void Connection::BindValue(sqlite3_stmt* statement, int index, double value) {
  Check(sqlite3_bind_double(statement, index, value));
}

// A null pointer would bind NULL, and an empty view may have one.
void Connection::BindValue(sqlite3_stmt* statement, int index,
                           std::string_view value) {
  Check(sqlite3_bind_text64(statement, index, value.empty() ? "" : value.data(),
                            value.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Connection::BindValue(sqlite3_stmt* statement, int index, Bytes value) {
  Check(sqlite3_bind_blob64(statement, index,
                            value.value.empty() ? "" : value.value.data(),
                            value.value.size(), SQLITE_STATIC));
}

int64_t Connection::Integer(sqlite3_stmt* statement, int index) {
  return sqlite3_column_int64(statement, index);
}

std::string Connection::Text(sqlite3_stmt* statement, int index) {
  const auto* data =
      static_cast<const char*>(sqlite3_column_blob(statement, index));
  if (data == nullptr) return "";
  return std::string(data, sqlite3_column_bytes(statement, index));
}

}  // namespace eyebake
