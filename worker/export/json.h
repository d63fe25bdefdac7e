// Writes the JSON files of a unit.

#ifndef EYEBAKE_WORKER_EXPORT_JSON_H_
#define EYEBAKE_WORKER_EXPORT_JSON_H_

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace eyebake {

// Keys stay in the order in which they were added.
using Json = nlohmann::ordered_json;

// To four decimals, which hides the noise of a float.
double Tidy(double value);

// Indented, with whatever is short or only numbers kept on one line.
std::string JsonText(const Json& json);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_JSON_H_
