"""What Windows must be asked for, and other systems give unasked. Imported only there."""

import ctypes
import msvcrt
import sys
import threading
from collections.abc import Callable
from ctypes import byref, c_ssize_t
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LPARAM, MSG, UINT, ULONG, WPARAM

assert sys.platform == "win32"  # mypy checks the rest with `--platform win32`

ESCAPE_CODES = 0x5
"""The console modes PROCESSED_OUTPUT and VIRTUAL_TERMINAL_PROCESSING."""
CTRL_CLOSE_EVENT, WM_ENDSESSION, GWLP_WNDPROC, INFINITE = 2, 0x16, -4, -1
MILLISECOND = 10_000

kernel32 = ctypes.WinDLL("kernel32")
kernel32.CreateEventW.restype = HANDLE


def sharpen_timers() -> None:
    """Every wait would be rounded up to 15.6 ms. This lasts as long as the process."""
    ctypes.WinDLL("ntdll").NtSetTimerResolution(MILLISECOND, True, byref(ULONG()))


def allow_escape_codes(descriptor: int) -> bool:
    """False if it is no console, or one too old for them."""
    console, mode = HANDLE(msvcrt.get_osfhandle(descriptor)), DWORD()
    return bool(
        kernel32.GetConsoleMode(console, byref(mode))
        and kernel32.SetConsoleMode(console, mode.value | ESCAPE_CODES)
    )


def on_ending(pid: int, stop: Callable[[], None]) -> None:
    """Call `stop` when the console is closed, the user logs off or the machine shuts down.

    Windows tells one process at a time, the youngest first, and ends each as soon as it answers.
    So whichever is told wakes all that gave the same `pid`, and answers only by exiting.
    """
    ending = HANDLE(kernel32.CreateEventW(None, True, False, f"Motivic {pid} is ending"))

    def hold() -> None:
        kernel32.SetEvent(ending)
        kernel32.Sleep(INFINITE)

    def console_event(event: int) -> bool:
        if event >= CTRL_CLOSE_EVENT:
            hold()
        return False  # Ctrl-C and Ctrl-Break go on to be signals

    def wait() -> None:
        handler = ctypes.WINFUNCTYPE(BOOL, DWORD)(console_event)
        kernel32.SetConsoleCtrlHandler(handler, True)
        kernel32.WaitForSingleObject(ending, INFINITE)
        stop()
        kernel32.Sleep(INFINITE)  # which keeps the handler from being freed

    threading.Thread(target=wait, daemon=True).start()
    threading.Thread(target=_watch_session, args=[hold], daemon=True).start()


def _watch_session(ended: Callable[[], None]) -> None:
    """A process that has loaded user32, as Python does, is told of a logoff only by a window."""
    user32 = ctypes.WinDLL("user32")
    user32.CreateWindowExW.restype, user32.DefWindowProcW.restype = HWND, c_ssize_t
    user32.DefWindowProcW.argtypes = arguments = (HWND, UINT, WPARAM, LPARAM)

    def answer(window: int, message: int, is_ending: int, detail: int) -> int:
        if message == WM_ENDSESSION and is_ending:
            ended()
        return int(user32.DefWindowProcW(window, message, is_ending, detail))

    procedure, message = ctypes.WINFUNCTYPE(c_ssize_t, *arguments)(answer), MSG()
    hidden = user32.CreateWindowExW(0, "STATIC", "Motivic", 0, 0, 0, 0, 0, None, None, None, None)
    subclass = user32.SetWindowLongPtrW if sys.maxsize > 1 << 32 else user32.SetWindowLongW
    subclass(HWND(hidden), GWLP_WNDPROC, procedure)
    while user32.GetMessageW(byref(message), None, 0, 0) > 0:
        user32.DispatchMessageW(byref(message))
