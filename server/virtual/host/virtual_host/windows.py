"""Eyes and hands on WinForms windows, real or stood in for."""

import System
from System.Drawing import Point, Size
from System.Reflection import BindingFlags
from System.Windows.Forms import Button, Form, Label, MouseButtons, MouseEventArgs, NumericUpDown, TextBox

from virtual_host import runtime

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional


def _controls(parent):
    # type: (Any) -> List[Any]
    found = []
    for control in parent.Controls:
        if control.Visible:
            found.append(control)
            if not isinstance(control, NumericUpDown):
                found.extend(_controls(control))
    return found


def describe(form):
    # type: (Any) -> Dict[str, Any]
    controls = _controls(form)
    return {
        "title": form.Text,
        "text": "\n".join(c.Text for c in controls if c.Text and not isinstance(c, Button)).replace("\r\n", "\n"),
        "buttons": [control.Text for control in controls if isinstance(control, Button)],
        "modal": bool(form.Modal),
    }


def _raise_event(control, name, event):
    # type: (Any, str, Any) -> None
    if runtime.is_real():
        method = control.GetType().GetMethod("On" + name, BindingFlags.Instance | BindingFlags.NonPublic)
        method.Invoke(control, System.Array[System.Object]([event]))
    else:
        getattr(control, name).fire(control, event)


def press(form, index, by):
    # type: (Any, int, str) -> bool
    """False if the button is disabled."""
    button = [control for control in _controls(form) if isinstance(control, Button)][index]
    if not button.Enabled:
        return False
    if by == "keyboard":
        button.PerformClick()
        return True
    event = MouseEventArgs(MouseButtons.Left, 1, 2, 2, 0)
    for name in ("MouseDown", "Click", "MouseClick", "MouseUp"):
        if not button.IsDisposed:
            _raise_event(button, name, event)
    return True


def fill(form, texts):
    # type: (Any, List[str]) -> None
    fields = [c for c in _controls(form) if isinstance(c, (TextBox, NumericUpDown)) and not c.ReadOnly]
    for index, text in enumerate(texts):
        fields[index].Text = text


def show_dialog(title, text, buttons):
    # type: (str, str, List[str]) -> Optional[str]
    """A modal dialog of the IDE's. Returns the text of the button that closed it."""
    form, label, chosen = Form(), Label(), []
    form.Text, form.ClientSize = title, Size(420, 120)
    label.Text, label.Location, label.Size = text, Point(12, 12), Size(396, 60)
    form.Controls.Add(label)

    def choose(sender, _event):
        # type: (Any, Any) -> None
        chosen.append(sender.Text)
        form.Close()

    for index, caption in enumerate(buttons):
        button = Button()
        button.Text, button.Location = caption, Point(12 + 90 * index, 84)
        button.Click += choose
        form.Controls.Add(button)
    form.ShowDialog()
    form.Dispose()
    return chosen[0] if chosen else None
