#pragma once

#include "ui/document/session.h"

namespace tileplan::ui {

class EarlierLayout;
class RulerView;

/// Keeps the rulers showing the session, and carries their drags, nudges and clicks out in it.
void bindRulers(RulerView& rulers, const Session& session);
/// Keeps the earlier layout under the rulers. After bindRulers().
void bindGhosts(RulerView& rulers, const Session& session, const EarlierLayout& earlier);
/// What the rulers would show of the session, for a picture.
RulerState rulerStateOf(const Session& session);

}  // namespace tileplan::ui
