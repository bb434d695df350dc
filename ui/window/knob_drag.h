#pragma once

namespace tileplan::ui {

class Document;
class RulerView;

/// Turns a drag of a buffer's edge into values of its knob. The whole drag is one undo step.
void bindKnobDrag(RulerView& rulers, Document& document);

}  // namespace tileplan::ui
