"""The source's side of XDND, by which X11 programs drop files on each other. xdotool cannot."""

import ctypes
import time
from ctypes import POINTER, c_char_p, c_int, c_long, c_ulong, c_void_p

# An XEvent, read as longs: each member before a message's data is padded to one.
Event = c_long * 24
SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33

X11 = ctypes.CDLL("libX11.so.6")
for name, result, *arguments in [
    ("XOpenDisplay", c_void_p, c_char_p),
    ("XCloseDisplay", c_int, c_void_p),
    ("XDefaultRootWindow", c_ulong, c_void_p),
    ("XCreateSimpleWindow", c_ulong, c_void_p, c_ulong, *[c_int] * 5, c_ulong, c_ulong),
    ("XInternAtom", c_ulong, c_void_p, c_char_p, c_int),
    ("XSetSelectionOwner", c_int, c_void_p, c_ulong, c_ulong, c_ulong),
    ("XChangeProperty", c_int, c_void_p, c_ulong, c_ulong, c_ulong, c_int, c_int, c_char_p, c_int),
    ("XSendEvent", c_int, c_void_p, c_ulong, c_int, c_long, POINTER(c_long)),
    ("XPending", c_int, c_void_p),
    ("XNextEvent", c_int, c_void_p, POINTER(c_long)),
]:
    getattr(X11, name).restype, getattr(X11, name).argtypes = result, arguments


def drop(display_name, target, place, files):
    """Returns once the target has taken them."""
    display = X11.XOpenDisplay(display_name.encode())
    source = X11.XCreateSimpleWindow(display, X11.XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0)

    def atom(text):
        return X11.XInternAtom(display, text.encode(), 0)

    def send(kind, *members):
        X11.XSendEvent(display, target, 0, 0, Event(kind, 0, 0, 0, target, *members))

    def receive(is_wanted):
        event, deadline = Event(), time.monotonic() + 60
        while time.monotonic() < deadline:
            if not X11.XPending(display):
                time.sleep(0.01)
                continue
            X11.XNextEvent(display, event)
            if is_wanted(c_int(event[0]).value, event):
                return event
        raise TimeoutError("the window does not take the drop")

    try:
        X11.XSetSelectionOwner(display, atom("XdndSelection"), source, 0)
        send(CLIENT_MESSAGE, atom("XdndEnter"), 32, source, 5 << 24, atom("text/uri-list"))
        send(CLIENT_MESSAGE, atom("XdndPosition"), 32, source, 0, place[0] << 16 | place[1], 0, atom("XdndActionCopy"))
        send(CLIENT_MESSAGE, atom("XdndDrop"), 32, source)
        selection, kind, slot, when = receive(lambda kind, _: kind == SELECTION_REQUEST)[6:10]
        text = "".join(file.as_uri() + "\r\n" for file in files).encode()
        X11.XChangeProperty(display, target, slot, kind, 8, 0, text, len(text))
        send(SELECTION_NOTIFY, selection, kind, slot, when)
        receive(lambda kind, event: kind == CLIENT_MESSAGE and event[5] == atom("XdndFinished"))
    finally:
        X11.XCloseDisplay(display)
