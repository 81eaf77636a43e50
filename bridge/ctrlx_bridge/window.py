"""The bridge's two windows. Both are modeless, stay on top and never take the keyboard."""
from __future__ import unicode_literals

import re

from System.Drawing import Color, ContentAlignment, Font, FontStyle, Point, Size
from System.Windows.Forms import (
    BorderStyle,
    Button,
    FlatStyle,
    Form,
    FormBorderStyle,
    FormStartPosition,
    Label,
    MouseButtons,
    Screen,
    ScrollBars,
    TextBox,
    Timer,
)

from .grant import describe
from .threads import guarded, now

MYPY = False
if MYPY:
    from typing import Any, Callable, List, Text, Tuple

    from .approval import Question

    Rgb = Tuple[int, int, int]

APPROVAL_SECONDS = 120
WS_EX_TOPMOST, WS_EX_NOACTIVATE = 0x8, 0x08000000
WHITE, PAPER, INK, GREY = (255, 255, 255), (244, 245, 247), (28, 32, 38), (100, 108, 120)
AMBER, BLUE, SILVER = (255, 196, 61), (20, 92, 190), (222, 226, 232)
# Characters that would hide or reorder what the engineer reads.
HIDDEN = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069]")


class PassiveForm(Form):
    # Setting Form.TopMost would activate the window, so the style is given at creation.
    @property
    def ShowWithoutActivation(self):
        # type: () -> bool
        return True

    @property
    def CreateParams(self):
        # type: () -> Any
        params = super(PassiveForm, self).CreateParams
        params.ExStyle |= WS_EX_TOPMOST | WS_EX_NOACTIVATE
        return params


def _visible(line):
    # type: (Text) -> Text
    return HIDDEN.sub(lambda match: "<U+{0:04X}>".format(ord(match.group())), line)


class Window(object):
    """Stacks rows from the top. Lengths are in units of one text line, so that it follows the display's scaling."""

    def __init__(self, name, caption, width, seconds, on_answer):
        # type: (Text, Text, float, int, Callable[[Text], Any]) -> None
        self._on_answer = on_answer
        self._answered = False
        self._left = seconds
        self._until = now() + seconds
        self._font = Font("Segoe UI", 10.0)
        self._unit = int(self._font.Height)
        self._width = width
        self._top = 0.0
        self._form = form = PassiveForm()
        form.Name = name
        form.Text = caption
        form.BackColor = Color.FromArgb(*WHITE)
        form.FormBorderStyle = FormBorderStyle.FixedToolWindow
        form.StartPosition = FormStartPosition.Manual
        form.ShowInTaskbar = False
        form.FormClosed += lambda sender, event: guarded(self._answer, "closed")
        self._clock = None  # type: Any
        self._timer = Timer()
        self._timer.Interval = 1000
        self._timer.Tick += lambda sender, event: guarded(self._tick)

    def _place(self, control, name, left, width, height):
        # type: (Any, Text, float, float, float) -> Any
        control.Name = name
        control.Location = Point(int(left * self._unit), int(self._top * self._unit))
        control.Size = Size(int(width * self._unit), int(height * self._unit))
        self._form.Controls.Add(control)
        return control

    def _label(self, name, words, left, width, height, ink=INK, paper=WHITE):
        # type: (Text, Text, float, float, float, Rgb, Rgb) -> Any
        label = Label()
        label.UseMnemonic = False
        label.Text = _visible(words)
        label.Font = self._font
        label.ForeColor = Color.FromArgb(*ink)
        label.BackColor = Color.FromArgb(*paper)
        label.TextAlign = ContentAlignment.MiddleLeft
        return self._place(label, name, left, width, height)

    def _banner(self, title):
        # type: (Text) -> None
        label = self._label("title", title, 1, self._width - 1, 2.8, INK, AMBER)
        label.Font = Font("Segoe UI", 13.0, FontStyle.Bold)
        self._label("", "", 0, 1, 2.8, INK, AMBER)
        self._top += 3.4

    def _fact(self, name, caption, words):
        # type: (Text, Text, Text) -> None
        height = 0.2 + 1.1 * min(4, 1 + len(words) // int((self._width - 7.5) * 1.9))
        self._label("", caption, 1, 5.5, 1.3, GREY).TextAlign = ContentAlignment.TopLeft
        self._label(name, words, 6.5, self._width - 7.5, height).TextAlign = ContentAlignment.TopLeft
        self._top += height + 0.1

    def _box(self, name, caption, lines, most):
        # type: (Text, Text, List[Text], int) -> None
        rows = sum(1 + len(line) // int((self._width - 3) * 1.8) for line in lines)
        more = " ({0} lines: scroll to see them all)".format(len(lines)) if rows > most else ""
        self._top += 0.3
        self._label(name + "_caption", caption + more, 1, self._width - 2, 1.3, GREY)
        self._top += 1.4
        box = TextBox()
        box.Multiline = True
        box.ReadOnly = True
        box.TabStop = False
        box.BorderStyle = BorderStyle.FixedSingle
        box.ScrollBars = ScrollBars.Vertical
        box.Font = Font("Consolas", 10.0)
        box.ForeColor = Color.FromArgb(*INK)
        box.BackColor = Color.FromArgb(*PAPER)
        box.Text = "\r\n".join(_visible(line) for line in lines)
        height = min(rows, most) + 0.9
        self._place(box, name, 1, self._width - 2, height)
        self._top += height + 0.2

    def _button(self, name, words, left, width):
        # type: (Text, Text, float, float) -> Any
        button = self._place(Button(), name, left, width, 2)
        button.Text = words
        button.Font = self._font
        button.TabStop = False
        button.FlatStyle = FlatStyle.Flat
        button.ForeColor = Color.FromArgb(*INK)
        button.BackColor = Color.FromArgb(*SILVER)
        # Not Click, which Enter and Space raise too.
        button.MouseClick += lambda sender, event: guarded(self._click, name, button, event)
        return button

    def _show(self, corner):
        # type: (bool) -> None
        width, height = int(self._width * self._unit), int((self._top + 3) * self._unit)
        area = Screen.PrimaryScreen.WorkingArea
        spare_x, spare_y = max(0, area.Width - width - 2 * self._unit), max(0, area.Height - height - 3 * self._unit)
        self._form.ClientSize = Size(width, height)
        self._form.Location = Point(area.X + spare_x, area.Y + (spare_y if corner else spare_y // 4))
        self._show_time()
        self._form.Show()
        self._timer.Start()

    def _show_time(self):
        # type: () -> None
        self._clock.Text = "{0}:{1:02d} left".format(*divmod(self._left, 60))

    def _tick(self):
        # type: () -> None
        self._left = min(self._left - 1, int(self._until - now() + 0.5))  # A busy IDE skips ticks.
        if self._left <= 0:
            self._answer("expired")
        else:
            self._show_time()

    def _click(self, name, button, event):
        # type: (Text, Any, Any) -> None
        if button.Enabled and event.Button == MouseButtons.Left:
            self._answer(name if now() < self._until else "expired")

    def _answer(self, answer):
        # type: (Text) -> None
        if not self._answered:
            self._answered = True
            self._timer.Stop()
            self._on_answer(answer)

    def close(self):
        # type: () -> None
        self._answered = True
        self._timer.Stop()
        self._timer.Dispose()
        self._form.Close()


class ApprovalWindow(Window):
    """Answers `allow`, `grant`, `deny`, `closed` or `expired`, once."""

    def __init__(self, question, on_answer):
        # type: (Question, Callable[[Text], None]) -> None
        Window.__init__(self, "ctrlx_approval", "ctrlx-mcp asks for approval", 38, APPROVAL_SECONDS, on_answer)
        self._banner(question.title)
        self._fact("project", "Project", question.project or "none")
        if question.controller:
            self._fact("controller", "Controller", question.controller)
        self._box("details", "What will happen", question.lines, 10)
        if question.preview:
            self._box("preview", "From the client, not checked by the IDE", question.preview.splitlines(), 8)
        ranges = question.tuning.ranges if question.tuning else None
        if ranges:
            self._box("ranges", "Tuning also allows these writes for 15 minutes, unasked", describe(ranges), 4)
        self._top += 0.7
        self._clock = self._label("clock", "", 1, 6, 2, GREY)
        self._button("deny", "Deny", 31, 6)
        self._allowing = [self._button("allow", "Allow once" if ranges else "Allow", 23.5, 7)]
        if ranges:
            self._allowing.append(self._button("grant", "Allow tuning", 15, 8))
        for button in self._allowing:
            button.Enabled = False  # For a second, so that a click meant for something else cannot allow.
        self._show(False)

    def _tick(self):
        # type: () -> None
        for button in self._allowing:
            button.Enabled = True
        self._allowing[0].BackColor = Color.FromArgb(*BLUE)
        self._allowing[0].ForeColor = Color.FromArgb(*WHITE)
        Window._tick(self)


class GrantWindow(Window):
    def __init__(self, controller, lines, seconds, on_end):
        # type: (Text, List[Text], int, Callable[[Text], Any]) -> None
        def on_answer(answer):
            # type: (Text) -> None
            on_end("its time was up" if answer == "expired" else "the engineer revoked it")

        Window.__init__(self, "ctrlx_grant", "ctrlx-mcp", 28, seconds, on_answer)
        self._banner("Tuning is allowed")
        self._fact("controller", "Controller", controller)
        self._box("ranges", "Written without asking", lines, 4)
        self._top += 0.7
        self._clock = self._label("clock", "", 1, 8, 2, GREY)
        self._button("revoke", "Revoke", 21, 6)
        self._show(True)
