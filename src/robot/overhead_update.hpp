#pragma once

#include "ocellus/calibrate/options.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// A field's description and an overhead camera's setup, with all that has been told of them.
struct OverheadFacts {
  Field field;
  OverheadSetup setup;
};

/// What the options leave out stays as in `previous`. A measured size stays only if the field is
/// described as it was then, and robots' heights only in the same league.
[[nodiscard]] OverheadFacts overhead_facts(const Field& described, const OverheadOptions& options,
                                           const Profile& previous);

/// The field with only as much floor as a camera over `part` sees, by which sizes are judged.
[[nodiscard]] Field in_view(Field field, FieldPart part);

}  // namespace ocellus
