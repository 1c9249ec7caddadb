"""What the terminal can show, as far as the environment tells."""

import locale
import os
import sys


def detect_colours() -> str:
    term = os.environ.get("TERM", "")
    if os.environ.get("NO_COLOR") or term.startswith("vt"):
        return "none"
    # GNU screen inherits COLORTERM from the terminal around it, and garbles true colour.
    is_in_screen = "STY" in os.environ or (term.startswith("screen") and "TMUX" not in os.environ)
    says_true = os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit")
    if (says_true or "direct" in term) and not is_in_screen and term != "linux":
        return "truecolor"
    has_256 = any(hint in term for hint in ("256", "kitty", "alacritty", "ghostty", "foot", "wez"))
    return "256" if has_256 or not term else "16"


def detect_ascii() -> bool:
    """Whether our glyphs would fail on their way out, or on the screen."""
    encoding = getattr(sys.__stdout__, "encoding", None) or "utf-8"  # cp1252 in a pipe on Windows
    if not _is_utf8(encoding) or os.environ.get("TERM") == "linux":  # its font lacks them
        return True
    if os.name != "posix":
        return False
    # Under LANG=C, Python sets LC_CTYPE to a UTF-8 locale, which says nothing of the terminal.
    is_our_own = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") in ("C.UTF-8", "C.utf8")
    if is_our_own and not os.environ.get("LC_ALL") and os.environ.get("LANG") in ("C", "POSIX"):
        return True
    return not _is_utf8(locale.getencoding())  # stdout's encoding says UTF-8 even under LC_ALL=C


def _is_utf8(encoding: str) -> bool:
    return encoding.lower().replace("-", "").startswith("utf8")
