/* Remarks: as notes under `report`, as errors under `strict`, and to -fopt-info. */
#include "gcc/bridge.h"

namespace trowel {

namespace {

void remark(const gimple *statement, const char *subject, const char *text, bool is_refusal) {
  location_t position = source_position(statement);
  if (is_refusal && options.is_strict)
    error_at(position, "%s: %s", subject, text);
  else if (options.reports)
    inform(position, "%s: %s", subject, text);
  if (dump_enabled_p())
    dump_printf_loc(is_refusal ? MSG_MISSED_OPTIMIZATION : MSG_OPTIMIZED_LOCATIONS,
                    dump_user_location_t::from_location_t(position), "%s: %s\n", subject, text);
}

std::string call_remark(const Site *site) {
  static const std::set<std::string> own_forms = {"exp", "exp2", "expm1", "log", "log2", "log1p",
                                                  "sin", "cos",  "tanh",  "erf", "pow"};
  std::string name = site->name, stem = name.substr(name.rfind("__builtin_", 0) == 0 ? 10 : 0);
  std::string text = stem + " is " + site->remark;
  if (!own_forms.count(stem) && stem.back() == 'f') stem.pop_back();
  if (site->is_seldom_reached) return text + ", for rare arguments only";
  return own_forms.count(stem) ? text + "; tl_" + stem + " runs in vectors" : text;
}

} // namespace

location_t source_position(const gimple *statement) {
  location_t position = gimple_location(statement);
  if (const location_t *caller =
          gimple_block(statement) ? block_nonartificial_location(gimple_block(statement)) : nullptr)
    position = *caller;
  return linemap_resolve_location(line_table, LOCATION_LOCUS(position), LRK_MACRO_EXPANSION_POINT, nullptr);
}

void report_refusal(const gimple *lane_marker, const char *reason) {
  remark(lane_marker, "lane loop", (std::string("stays scalar: ") + reason).c_str(), true);
}

void report_sites(const Region &region) {
  static const char *const subjects[] = {"lane loop", "load", "store", "call", "dot"};
  FOR_EACH(site, region.sites) {
    const gimple *statement = static_cast<const gimple *>(site->handle);
    if (site->is_declined)
      report_refusal(statement, site->remark);
    else if (site->remark)
      remark(statement, subjects[site->kind], site->kind == SITE_CALL ? call_remark(site).c_str() : site->remark,
             false);
  }
}

} // namespace trowel
